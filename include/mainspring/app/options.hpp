#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "mainspring/core/named_enum.hpp"
#include "mainspring/platform/platform.hpp"

namespace mainspring {

class FrameTap;

/// Which thread plays each role. Thread 0 always has the system's events and the main queue.
/// - `frame`: one more thread runs the hooks and draws.
/// - `split`: one runs the hooks and another draws. GL calls go in draws or on the GL queue.
/// - `single`: thread 0 does everything.
MAINSPRING_NAMED_ENUM(Threads, std::uint8_t, frame, split, single)

/// How an application's time runs at the moment. The first three start as in `Options`.
struct Timing {
  std::optional<double> frame_rate{};
  bool on_demand = false;
  double step_rate = 60;
  bool paused = false;
  double time_scale = 1;
  friend bool operator==(const Timing&, const Timing&) = default;
};

/// Every field has a working default.
struct Options {
  WindowOptions window{};
  Threads threads = Threads::frame;
  /// Needs no display, and draws off screen.
  bool headless = false;

  /// The most frames a second, or 0 for no limit. By default it is the monitor's rate with vsync,
  /// and no limit without.
  std::optional<double> frame_rate{};
  /// Starts each frame as late as is safe, so that it shows the freshest input.
  bool just_in_time = true;
  /// Runs a frame only for an event, `request_frame`, or work on the frame queue.
  bool on_demand = false;

  /// Calls of `on_step` a second.
  double step_rate = 60;
  /// The most time that one frame's steps make up for. Beyond it the simulation loses time.
  Duration catch_up = std::chrono::milliseconds{250};

  GamepadOptions gamepads{};

  /// Quits after this many frames.
  std::optional<std::uint64_t> frames{};
  /// Gets the picture of the last frame, on the GL queue, unless the program fails.
  std::function<void(const Picture&)> last_picture{};
  /// Logs the frame statistics at the end.
  bool log_statistics = false;
  /// They see each frame's input in this order, and may change it.
  std::vector<std::shared_ptr<FrameTap>> taps{};
  /// Makes a platform of the program's own, in place of the desktop or the headless one.
  std::function<std::unique_ptr<Platform>()> platform{};
  /// Objects that must live as long as the application, such as a `TraceFile` that a `Launch` made.
  std::vector<std::shared_ptr<void>> keep_alive{};
};

/// Changes the options of the next application that this thread constructs while it lives. It is
/// how flags and tests configure a program that knows nothing of them. An outer one has the last
/// word.
class Launch {
 public:
  explicit Launch(std::function<void(Options&)> adjust);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// Applies and uses up the calling thread's launches.
  static void apply(Options& options);

 private:
  std::function<void(Options&)> adjust_;
  Launch* outer_;
};

}  // namespace mainspring
