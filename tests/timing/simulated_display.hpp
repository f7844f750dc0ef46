#pragma once

#include <deque>
#include <functional>
#include <random>

#include "timing/compositor_clock.hpp"
#include "timing/frame_schedule.hpp"
#include "timing/swap_clock.hpp"

/// How a monitor, a driver and a window system behave.
struct DisplayModel {
  using Duration = mainspring::Duration;

  /// Where the loop waits for the display.
  enum class Wait : std::uint8_t {
    in_swap,       ///< Until fewer than `depth` frames are queued. With 0, for its own refresh.
    in_next_draw,  ///< The same wait, but in the next frame's first draw.
    for_callback,  ///< On Wayland: for the frame callback of the frame before.
    never,
  };
  enum class Callback : std::uint8_t {
    at_refresh,   ///< As in sway and mutter.
    at_deadline,  ///< As in weston.
    at_once,      ///< As in KWin 5, and stamped with the last presentation.
  };
  /// The state of the true clock, which is presentation feedback on Wayland and a vblank signal
  /// elsewhere.
  enum class TrueClock : std::uint8_t { absent, right, wrong_rate, wrong_phase, frozen };

  Duration period{16'666'667};
  double reported_rate = 60;
  bool variable = false;  ///< A frame is shown when it comes, but a period apart at least.
  Wait wait = Wait::for_callback;
  std::size_t depth = 1;
  /// With `in_next_draw`: the present fetches the next buffer, as that of GL does.
  bool fetches_early = true;
  int swaps_a_refresh = 1;
  Callback callback = Callback::at_refresh;
  TrueClock clock = TrueClock::absent;
  Duration deadline{};         ///< How long before a refresh a frame must be there,
  Duration deadline_jitter{};  ///< and up to this much longer.
  Duration jitter = std::chrono::microseconds{60};  ///< Of the times at which news comes.

  void set_rate(double hertz, double reported) {
    period = Duration{std::llround(1e9 / hertz)};
    reported_rate = reported;
  }
};

using Wait = DisplayModel::Wait;
using TrueClock = DisplayModel::TrueClock;

/// A loop on a `DisplayModel`, in simulated time: the real `FrameSchedule` with the real clocks, or
/// the usual loop, which starts a frame as soon as the last swap returns.
class Simulation : public DisplayModel, mainspring::detail::Vblanks {
 public:
  using TimePoint = mainspring::TimePoint;

  struct Result {
    double missed = 0;     ///< The share of refreshes with no new frame.
    double rate = 0;       ///< Frames a second.
    Duration latency{};    ///< The mean from an input to its picture.
    Duration lead{};       ///< The median from a frame's start to its picture.
    double predicted = 0;  ///< The share of frames that were shown when they expected to be.
  };

  explicit Simulation(const DisplayModel& model = {}, unsigned seed = 7)
      : DisplayModel(model), random_(seed) {}

  bool usual_loop = false;
  bool just_in_time = true;
  bool visible = true;
  std::optional<double> frame_rate;
  std::function<Duration()> cpu = [] { return std::chrono::milliseconds{2}; };
  Duration gpu{};
  /// Adds to the deadline of each frame.
  std::function<Duration()> extra_deadline = [] { return Duration{}; };
  /// It sees each frame before its work.
  std::function<void(const mainspring::detail::FramePlan&)> on_frame = [](const auto&) {};
  std::uint64_t reported_misses = 0;

  Result run(std::int64_t frames);
  Result settled() {
    run(1000);
    return run(5000);
  }
  Result run_for(Duration time) { return run(time / period); }
  /// Moves the window to another monitor, which has a phase of its own.
  void move_to(const DisplayModel& model) {
    static_cast<DisplayModel&>(*this) = model;
    phase_ += period * 2 / 7;
    ++monitor_;
  }
  void suspend(Duration time) {
    now_ += time;
    phase_ += period / 3;
  }
  /// The last frame's time on a `FrameClock`, and when that frame was shown.
  [[nodiscard]] Duration frame_time() const { return frame_time_; }
  [[nodiscard]] TimePoint last_shown() const { return shown_.back(); }
  [[nodiscard]] TimePoint now() const { return now_; }
  [[nodiscard]] mainspring::detail::Pacer& pacer() { return schedule_.pacer(); }

 private:
  struct Message {
    TimePoint arrives{};
    std::uint64_t frame = 0;
    TimePoint stamp{};
  };

  [[nodiscard]] mainspring::ClockKind kind() const override {
    return mainspring::ClockKind::monitor_vblank;
  }
  std::optional<Vblank> poll() override;

  [[nodiscard]] Duration up_to(Duration most);
  [[nodiscard]] TimePoint refresh_before(TimePoint time, Duration every) const;
  [[nodiscard]] TimePoint queue_has_room(std::size_t most) const;
  mainspring::detail::FramePlan wait_for_start(TimePoint& due);
  void run_frame();
  void present(const mainspring::detail::FramePlan& plan, mainspring::detail::PresentTimes& times);
  void announce(std::uint64_t frame, TimePoint shown_before, Duration needed);
  void deliver_messages();

  mainspring::detail::FrameSchedule schedule_;
  mainspring::detail::SwapClock swap_clock_{{this}, true};
  mainspring::detail::CompositorClock compositor_clock_;
  std::minstd_rand random_;
  TimePoint now_{std::chrono::hours{1}};
  TimePoint phase_{std::chrono::milliseconds{5}};
  TimePoint last_start_ = now_;
  TimePoint expected_{};
  Duration frame_time_{};
  TimePoint gpu_done_{};
  std::deque<TimePoint> shown_{4, now_ - std::chrono::seconds{1}};
  std::uint64_t presents_ = 0;
  std::uint32_t monitor_ = 0;
  TimePoint last_callback_{};
  std::deque<Message> callbacks_, feedback_;
  TimePoint last_vblank_{};
  std::uint64_t vblanks_ = 0;
};
