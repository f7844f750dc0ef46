#include <GLFW/glfw3.h>
#include <epoxy/gl.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <filesystem>
#include <mainspring/imgui.hpp>
#include <mainspring/replay.hpp>
#include <random>

#include "../../examples/viewer/viewer.hpp"
#include "runtime/suite.hpp"
#include "support/hooked.hpp"

namespace {

constexpr int warm_up = 30;
constexpr int frames = 300;

void show_demo() {
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui::ShowDemoWindow();
}

double stock_backend() {
  glfwInit();
  GLFWwindow* const window = glfwCreateWindow(1280, 720, "", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init();
  Usage usage;
  for (int frame = 0; frame < warm_up + frames; ++frame) {
    if (frame == warm_up) usage = {};
    glfwPollEvents();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    show_demo();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window);
  }
  return in_us(usage.cpu()) / frames;
}

double overlay() {
  Hooked app{{.frame_rate = 0, .frames = warm_up + frames + 1}};
  app.push_overlay<ms::ImGuiOverlay>();
  Usage usage;
  ms::Duration cpu{};
  app.update = [&](ms::Frame& frame) {
    if (frame.index() == warm_up) usage = {};
    if (frame.index() == warm_up + frames) cpu = usage.cpu();
    show_demo();
  };
  app.run();
  return in_us(cpu) / frames;
}

/// Browses until the pool has nothing left to decode, and then sits, or else quits in mid-load.
Figures browse(const std::filesystem::path& folder, bool to_the_end) {
  std::optional<Viewer> viewer{folder};
  Figures figures;
  ms::TimePoint quit_at;
  std::jthread user{[&] {
    std::this_thread::sleep_for(1s);
    if (to_the_end) {
      for (std::uint64_t seen = 0; std::exchange(seen, viewer->statistics().frames) != seen;) {
        std::this_thread::sleep_for(1s);
      }
      const ms::FrameStatistics statistics = viewer->statistics();
      figures["viewer_frame_p99"] = in_ms(statistics.update.p99 + statistics.draw.p99);
      figures["viewer_memory"] = resident_megabytes();
      const Usage idle;
      std::this_thread::sleep_for(1s);
      figures["viewer_idle_wake_ups"] = idle.wake_ups();
    }
    quit_at = ms::Clock::now();
    viewer->quit();
  }};
  viewer->run();
  user.join();
  viewer.reset();
  if (!to_the_end) figures["viewer_close_in_mid_load"] = in_ms(ms::Clock::now() - quit_at);
  return figures;
}

}  // namespace

Figures run_imgui(bool ours) { return {{"imgui_demo_cpu", ours ? overlay() : stock_backend()}}; }

void compare_imgui(Report& report) {
  report.compare({{"imgui_demo_cpu", "us/frame"}}, {{"ours",
                                                     [] {
                                                       return run_child({"imgui", "ours"});
                                                     }},
                                                    {"stock", [] {
                                                       return run_child({"imgui", "stock"});
                                                     }}});

  const auto folder = std::filesystem::temp_directory_path() / fmt::format("bench-{}", getpid());
  std::filesystem::create_directory(folder);
  ms::Picture picture{{640, 480}, std::vector<ms::Color>(std::size_t{640} * 480)};
  std::minstd_rand random{1};
  for (ms::Color& pixel : picture.pixels)
    pixel = {static_cast<std::uint8_t>(random() % 32), 90, 160, 255};
  ms::save_png(picture, folder / "0.png");
  for (int i = 1; i < 2000; ++i)
    std::filesystem::create_hard_link(folder / "0.png", folder / fmt::format("{}.png", i));
  report.compare(
      {{"viewer_frame_p99", "ms"}, {"viewer_memory", "MB"}, {"viewer_idle_wake_ups", "count"}},
      {{"ours", [&] { return browse(folder, true); }}});
  report.compare({{"viewer_close_in_mid_load", "ms"}},
                 {{"ours", [&] { return browse(folder, false); }}});
  std::filesystem::remove_all(folder);
}
