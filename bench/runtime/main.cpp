#include <GLFW/glfw3.h>

#include "rig/process.hpp"
#include "runtime/suite.hpp"
#include "support/hooked.hpp"

namespace {

struct Life {
  void after_swap() {
    if (++swaps == 1) figures["start_to_first_frame"] = in_ms(ms::Clock::now() - start);
    if (swaps == 10) figures["resident_memory"] = resident_megabytes(), start = ms::Clock::now();
  }
  Figures end() {
    figures["quit_to_exit"] = in_ms(ms::Clock::now() - start);
    return figures;
  }

  ms::TimePoint start = ms::Clock::now();
  int swaps = 0;
  Figures figures;
};

Figures live_with_glfw() {
  Life life;
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* const window = glfwCreateWindow(1280, 720, "", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  while (life.swaps < 10) {
    glfwPollEvents();
    glfwSwapBuffers(window);
    life.after_swap();
  }
  glfwTerminate();
  return life.end();
}

Figures live_with_ours() {
  Life life;
  {
    Hooked app{{.frame_rate = 0, .frames = 10}};
    app.update = [&](ms::Frame& /*frame*/) { app.frame_queue().async([&] { life.after_swap(); }); };
    app.run();
  }
  return life.end();
}

double compile(const char* header) {
  return in_ms(time_of([&] {
    run_command({COMPILER, "-std=c++20", "-O2", "-c", "-o", "/dev/null", "-x", "c++", "/dev/null",
                 "-include", header, "-I" OUR_HEADERS, "-isystem", SPDLOG_HEADERS,
                 "-DSPDLOG_COMPILED_LIB", "-DSPDLOG_FMT_EXTERNAL"});
  }));
}

double getter() {
  Hooked app{bare_options(0, 1)};
  ms::Duration time{};
  app.update = [&](ms::Frame& /*frame*/) {
    time = time_of([&] {
      for (int i = 0; i < 1'000'000; ++i) keep(app.window().size());
    });
  };
  app.run();
  return in_ns(time) / 1e6;
}

double zone(bool capturing) {
  constexpr int count = 50'000;  // They all fit, so none takes the cheaper way of being dropped.
  std::optional<ms::trace::Capture> capture;
  if (capturing) capture.emplace();
  std::vector<double> times;
  for (int round = 0; round < 9; ++round) {
    times.push_back(in_ns(time_of([] {
      for (int i = 0; i < count; ++i) const ms::trace::Zone timed{"zone"};
    })));
    if (capture && capture->collect([](const auto& /*entry*/) {}) > 0)
      throw std::runtime_error("Dropped.");
  }
  return quantile(times, 0.5) / count;
}

double frame_period(int windows) {
  Hooked app{{.window = {.size = {320, 240}}, .frames = 120}};
  std::vector<std::shared_ptr<ms::Window>> others(static_cast<std::size_t>(windows - 1));
  for (auto& other : others) other = app.open_window(app.options().window);
  app.update = [&](ms::Frame& frame) {
    for (const auto& other : others) frame.draw(*other, [] {});
  };
  app.run();
  return in_ms(app.statistics().frame.p50);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 4 && std::string_view{argv[1]} == "child") {
    const std::string_view what = argv[2];
    const bool ours = std::string_view{argv[3]} == "ours";
    if (what == "windows")
      return print_figures({{"frame_period_four_windows", frame_period(ours ? 4 : 1)}});
    std::_Exit(print_figures(what == "imgui" ? run_imgui(ours)
                             : ours          ? live_with_ours()
                                             : live_with_glfw()));
  }
  Report report{argc, argv, 5};
  report.compare(
      {{"start_to_first_frame", "ms"}, {"quit_to_exit", "ms"}, {"resident_memory", "MB"}},
      {{"ours",
        [] {
          return run_child({"life", "ours"});
        }},
       {"glfw", [] {
          return run_child({"life", "glfw"});
        }}});
  report.compare({"compile_the_header", "ms"},
                 {{"ours", [] { return compile("mainspring/mainspring.hpp"); }},
                  {"spdlog", [] { return compile("spdlog/spdlog.h"); }}});
  report.compare({"window_getter", "ns"}, {{"ours", getter}});
  report.compare({"trace_zone_off", "ns"}, {{"ours", [] { return zone(false); }}});
  report.compare({"trace_zone_on", "ns"}, {{"ours", [] { return zone(true); }}});
  const auto under_sway = [](const char* who) {
    return parse_figures(
        run_command({WITH_DISPLAY, "wayland", own_path(), "child", "windows", who}));
  };
  report.compare({{"frame_period_four_windows", "ms"}},
                 {{"ours", [&] { return under_sway("ours"); }},
                  {"one_window", [&] { return under_sway("one"); }}});
  compare_sizes(report);
  compare_imgui(report);
  return report.finish();
}
