#include "pacing/loading.hpp"

#include <random>

#include "gl_program.hpp"
#include "support/hooked.hpp"

namespace {

constexpr int side = 1024;  // So a texture is 4 MB.

/// The driver's cache has never seen it.
void build_shader() {
  std::string body;
  for (int line = 0; line < 40; ++line) {
    body += fmt::format("c = sin(c * {}.0) + cos(c.yzwx);", std::random_device{}() % 100'000);
  }
  const GlProgram program{
      "void main() { gl_Position = vec4(gl_VertexID); }",
      ("out vec4 o; void main() { vec4 c = gl_FragCoord;" + body + "o = c; }").c_str()};
}

void upload(const std::vector<std::uint32_t>& pixels) {
  GLuint texture = 0;  // It ends with the context.
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
}

Figures load(ms::Threads threads, bool in_bulk) {
  const std::vector<std::uint32_t> pixels(std::size_t{side} * side, 0x336699FF);
  Hooked app{{.window = {.size = {640, 480}}, .threads = threads}};
  ms::TimePoint began = ms::never;
  ms::TimePoint ended = ms::never;
  ms::TimePoint last_draw{};
  ms::Duration worst{};
  app.update = [&](ms::Frame& frame) {
    frame.draw([&] {
      const ms::TimePoint now = ms::Clock::now();
      if (now > began) worst = std::max(worst, now - last_draw);
      if (now > ended) app.quit();
      last_draw = now;
      glClear(GL_COLOR_BUFFER_BIT);
    });
    if (frame.index() != 180) return;
    const ms::GlQueue& queue = in_bulk ? app.gl_queue() : app.loading_queue();
    queue.async([&] { began = ms::Clock::now(); });
    for (int i = 0; i < 50; ++i) queue.async([&] { upload(pixels); });
    for (int i = 0; i < 30; ++i) queue.async(build_shader);
    queue.async([&] { ended = ms::Clock::now(); });
  };
  app.run();
  return {{"loading_time", in_ms(ended - began)}, {"loading_worst_gap", in_ms(worst)}};
}

}  // namespace

void compare_loading(Report& report) {
  report.compare({{"loading_time", "ms"}, {"loading_worst_gap", "ms"}},
                 {{"ours", [] { return load(ms::Threads::frame, false); }},
                  {"split", [] { return load(ms::Threads::split, false); }},
                  {"single", [] { return load(ms::Threads::single, false); }},
                  {"gl_queue", [] { return load(ms::Threads::frame, true); }}});
}
