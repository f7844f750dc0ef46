// A first-person camera. Its draw adds the pointer's latest motion, so that turning stays fresh
// however long the update takes.

#include <algorithm>
#include <cmath>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>
#include <thread>

#include "gl_program.hpp"

namespace ms = mainspring;

namespace {

constexpr const char* whole_window = R"(
out vec2 place;
void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  gl_Position = vec4(place, 0, 1);
})";

// A chequered floor, and a ring of balls around the start.
constexpr const char* world = R"(
in vec2 place;
out vec4 color;
uniform vec4 view;  // x, z, yaw and pitch.
uniform float aspect;
mat2 turn(float angle) { return mat2(cos(angle), -sin(angle), sin(angle), cos(angle)); }
void main() {
  vec3 eye = vec3(view.x, 1.6, view.y);
  vec3 ray = normalize(vec3(place.x * aspect, place.y, 1.6));
  ray.yz = turn(view.w) * ray.yz;
  ray.xz = turn(view.z) * ray.xz;
  vec3 sky = mix(vec3(0.75, 0.83, 0.92), vec3(0.3, 0.5, 0.85), max(ray.y, 0.0));
  float nearest = ray.y < 0.0 ? -eye.y / ray.y : 1e4;
  vec2 tile = floor(eye.xz + ray.xz * nearest);
  vec3 surface = vec3(0.3, 0.36, 0.3) + 0.12 * mod(tile.x + tile.y, 2.0);
  for (int ball = 0; ball < 10; ++ball) {
    float angle = 0.62832 * float(ball);
    vec3 to = vec3(8.0 * sin(angle), 1, 8.0 * cos(angle)) - eye;
    float along = dot(to, ray);
    float depth = 1.0 - dot(to, to) + along * along;
    float hit = along - sqrt(max(depth, 0.0));
    if (depth < 0.0 || hit < 0.0 || hit > nearest) continue;
    nearest = hit;
    surface = (0.55 + 0.4 * cos(angle + vec3(0, 2, 4))) * (0.7 + 0.3 * (ray * hit - to).y);
  }
  color = vec4(mix(sky, surface, exp(-nearest / 40.0)), 1);
})";

/// The view, in radians to the right and upwards.
struct Look {
  double yaw = 0, pitch = 0;

  [[nodiscard]] Look turned(ms::Point motion) const {
    constexpr double a_unit = 0.0025;
    return {yaw + a_unit * motion.x, std::clamp(pitch - a_unit * motion.y, -1.5, 1.5)};
  }
};

class Painter {
 public:
  Painter() { glGenVertexArrays(1, &no_vertices_); }
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter() { glDeleteVertexArrays(1, &no_vertices_); }

  void paint(ms::PixelSize size, ms::Point place, Look look) const {
    program_.use();
    glUniform4f(program_.uniform("view"), static_cast<float>(place.x), static_cast<float>(place.y),
                static_cast<float>(look.yaw), static_cast<float>(look.pitch));
    glUniform1f(program_.uniform("aspect"),
                static_cast<float>(size.width) / static_cast<float>(size.height));
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

 private:
  GlProgram program_{whole_window, world};
  GLuint no_vertices_ = 0;
};

class Camera final : public ms::Application {
 public:
  explicit Camera(int work_ms)
      : Application({.window = {.title = "Camera", .size = {640, 400}}}), work_(work_ms) {
    window().set_cursor_mode(ms::CursorMode::locked);
    spawn(load());
  }

 private:
  ms::Task<> load() {
    ms::Gpu& gpu = co_await loading_queue();
    auto painter = gpu.make<Painter>();
    co_await frame_queue();
    painter_ = painter;
  }

  // Turning follows the frames, and not the steps, so that it is smooth at any rate.
  void on_frame_start(ms::Frame& frame) override {
    look_ = look_.turned(frame.input().pointer_delta());
  }

  void on_step(ms::Step& step) override {
    const auto axis = [&](ms::Key less, ms::Key more) {
      return (step.input().down(more) ? 1 : 0) - (step.input().down(less) ? 1 : 0);
    };
    const double ahead = 4 * step.delta_seconds() * axis(ms::Key::s, ms::Key::w);
    const double aside = 4 * step.delta_seconds() * axis(ms::Key::a, ms::Key::d);
    before_ = place_;
    place_.x += ahead * std::sin(look_.yaw) + aside * std::cos(look_.yaw);
    place_.y += ahead * std::cos(look_.yaw) - aside * std::sin(look_.yaw);
  }

  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    if (frame.input().pressed(ms::Key::l)) late_ = !late_;
    const auto letter = [&](ms::Key key) { return ms::to_utf8(frame.input().letter(key)); };
    window().set_title(fmt::format("Camera - {}{}{}{} walks, {} turns the late pointer {}",
                                   letter(ms::Key::w), letter(ms::Key::a), letter(ms::Key::s),
                                   letter(ms::Key::d), letter(ms::Key::l), late_ ? "off" : "on"));
    std::this_thread::sleep_for(work_);  // It stands for a heavy game.

    const ms::Point place{std::lerp(before_.x, place_.x, frame.interpolation()),
                          std::lerp(before_.y, place_.y, frame.interpolation())};
    frame.draw([painter = painter_, place, look = look_, late = late_](ms::Gpu& gpu) {
      glClear(GL_COLOR_BUFFER_BIT);
      if (!painter) return;
      painter.get(gpu).paint(gpu.framebuffer_size(), place,
                             late ? look.turned(gpu.late_pointer()) : look);
    });
  }

  std::chrono::milliseconds work_;
  ms::GpuOwned<Painter> painter_;
  Look look_;
  ms::Point place_, before_;
  bool late_ = true;
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  int work_ms = 0;
  return Flags{"A first-person camera. The pointer turns it, and W, A, S and D walk."}
      .add("--work", work_ms, 0, 1000, "Milliseconds that each update takes")
      .create<Camera>(arguments, work_ms);
}
