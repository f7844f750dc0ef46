// Measures how frames are paced on this display, and prints a report to paste into a bug report.

#include <epoxy/gl.h>

#include <cmath>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>

namespace ms = mainspring;
using namespace std::chrono_literals;

namespace {

struct Findings {
  std::string system, driver;
  double reported_rate = 0;
  ms::FrameStatistics settled, end;
  bool was_hidden = false, complete = false;
};

/// Sweeps a bar across the window, with 2 ms of work a frame, and feeds itself input.
class Check final : public ms::Application {
 public:
  Check(Findings& findings, ms::Duration settling, ms::Duration measuring)
      : Application({.window = {.title = "Display check: keep this in view for ten seconds",
                                .size = {480, 120}}}),
        findings_(findings),
        settling_(settling),
        length_(settling + measuring) {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    findings_.system = ms::name_of(window().native_handles().system);
    findings_.driver = fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
  }

 private:
  void on_update(ms::Frame& frame) override {
    if (!measuring_ && frame.time() >= settling_) start_measuring();
    if (measuring_ && !frame.visible()) findings_.was_hidden = true;
    if (frame.time() >= length_) finish();
    if (frame.input().pressed(ms::Key::escape)) quit();

    for (const ms::TimePoint done = ms::Clock::now() + 2ms; ms::Clock::now() < done;) {
    }
    frame.draw([place = std::fmod(frame.seconds() / 2, 1.0)](ms::Gpu& gpu) {
      const ms::PixelSize size = gpu.framebuffer_size();
      glClearColor(0.1F, 0.1F, 0.15F, 1);
      glClear(GL_COLOR_BUFFER_BIT);
      glEnable(GL_SCISSOR_TEST);
      glScissor(static_cast<int>(place * size.width), 0, size.width / 40, size.height);
      glClearColor(1, 1, 1, 1);
      glClear(GL_COLOR_BUFFER_BIT);
      glDisable(GL_SCISSOR_TEST);
    });
  }

  void start_measuring() {
    measuring_ = true;
    findings_.settled = statistics();
    // The interval is no multiple of a display's period, so the input falls on every phase.
    scope().every(ms::global_queue(), 43'700us, [this] { post_event(ms::MouseMoved{}); });
  }

  void finish() {
    findings_.end = statistics();
    findings_.reported_rate = window().refresh_rate();
    findings_.complete = true;
    quit();
  }

  Findings& findings_;
  const ms::Duration settling_, length_;
  bool measuring_ = false;
};

std::string in_ms(const ms::Percentiles& times) {
  if (times.samples == 0) return "none";
  return fmt::format("{:.1f} / {:.1f}", ms::to_seconds(times.p50) * 1e3,
                     ms::to_seconds(times.p99) * 1e3);
}

std::string missed(const Findings& run) {
  const std::uint64_t count = run.end.missed_refreshes - run.settled.missed_refreshes;
  return fmt::format("{} of {}", count, count + run.end.swaps - run.settled.swaps);
}

void print(const Findings& ours, const Findings& usual) {
  const double period = ms::to_seconds(ours.end.refresh_period);
  fmt::print("system  {}\ndriver  {}\nclock   {}{}\nperiod  {}, reported as {} Hz\n\n", ours.system,
             ours.driver, ms::name_of(ours.end.clock),
             ours.end.fell_back ? ", fallen back to the usual loop" : "",
             period > 0 ? fmt::format("{:.4f} ms, {:.3f} Hz", period * 1e3, 1 / period) : "unknown",
             ours.reported_rate);
  const auto row = [](std::string_view name, std::string_view left, std::string_view right) {
    fmt::print("{:<24}{:>14}{:>14}\n", name, left, right);
  };
  row("ms, median / p99", "just in time", "usual loop");
  row("lead", in_ms(ours.end.lead), in_ms(usual.end.lead));
  row("input to swap", in_ms(ours.end.input_to_swap), in_ms(usual.end.input_to_swap));
  row("input to picture", in_ms(ours.end.input_to_picture), in_ms(usual.end.input_to_picture));
  row("missed refreshes", missed(ours), missed(usual));
  if (ours.was_hidden || usual.was_hidden) {
    fmt::print("\nThe window was hidden for a while. Keep it in view, and run this again.\n");
  } else if (ours.end.input_to_picture.samples == 0) {
    fmt::print("\nThis display does not tell when it shows a frame.\n");
  }
}

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  const auto flags = Flags{"Measures pacing on this display for ten seconds."}.parse(arguments);
  const auto measure = [&](bool just_in_time, Duration settling) {
    const Launch launch{[&](Options& options) {
      flags(options);
      options.just_in_time = just_in_time;
      options.on_demand = false;
      options.frame_rate.reset();
      options.window.vsync = true;
    }};
    Findings findings;
    Check{findings, settling, 3s}.run();
    if (!findings.complete) throw std::runtime_error("The check was ended before it had a result.");
    return findings;
  };
  const Findings ours = measure(true, 3s);
  print(ours, measure(false, 1s));
  throw Exit{0};
}
