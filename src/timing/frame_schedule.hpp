#pragma once

#include <optional>

#include "mainspring/timing/frame_limiter.hpp"
#include "timing/frame_clock.hpp"
#include "timing/miss_counter.hpp"
#include "timing/pacer.hpp"

namespace mainspring::detail {

/// Decides when the next frame starts: by the pacer, by a limiter, or at once. An application and
/// a hand-made loop each have one. Like the pacer, it never reads the time.
class FrameSchedule {
 public:
  /// What holds at the moment. The first three are as in `Options`.
  struct Conditions {
    std::optional<double> frame_rate{};
    bool on_demand = false;
    bool just_in_time = true;
    bool vsync = true;
    DisplayClock* clock = nullptr;
    double refresh_rate = 60;
    std::uint32_t monitor = 0;
    bool main_visible = true;
    bool any_visible = true;
    bool gl_is_behind = false;  ///< In `split`: the last frame has not begun to draw.
    bool gl_is_busy = false;    ///< In `split`: it has not been presented.
  };

  [[nodiscard]] FramePlan next(const Conditions& conditions, TimePoint now);
  /// Returns when the frame is expected on screen.
  TimePoint began(const FramePlan& plan, TimePoint now);
  /// The time since the first frame, free of jitter. Call it once after each `began`.
  Duration advance_time(const FramePlan& plan, TimePoint now);
  /// Returns how many refreshes passed with no new picture before the frame ahead of this one.
  /// `drawing` is the time that its draws took.
  std::uint64_t presented(const FramePlan& plan, const PresentTimes& times, Duration drawing = {},
                          bool newer_begun = false);

  [[nodiscard]] Pacer& pacer() noexcept { return pacer_; }

 private:
  [[nodiscard]] FramePlan limit_to(double rate, TimePoint now);
  [[nodiscard]] TimePoint stop_waiting_for_gl(Duration period, bool vsync) const;

  Pacer pacer_;
  std::optional<FrameLimiter> limiter_;
  std::optional<double> frame_rate_;
  bool pacer_rules_ = false;
  bool gl_was_behind_ = false;  // At the last look.
  bool overtook_gl_ = false;    // It was at the start of the last frame.
  TimePoint last_start_{};
  Duration gl_time_{};

  TimePoint expected_{};  // The last frame's display time.
  std::optional<TimePoint> first_frame_;
  FrameClock clock_;
  MissCounter misses_;
};

/// Wakes a loop exactly when its frame is to start.
class FrameAlarm {
 public:
  /// If the frame is to start now, it spins out the last microseconds, and returns when the frame
  /// was due. Otherwise the caller sleeps until `time()`, or less, and asks again.
  [[nodiscard]] std::optional<TimePoint> poll(TimePoint start, TimePoint now);
  [[nodiscard]] TimePoint time() const noexcept { return time_; }
  /// The caller does other work in place of that sleep.
  void cancel() noexcept { time_ = never; }

 private:
  PreciseWake wake_;
  TimePoint time_ = never;
  TimePoint free_since_ = never;  // When the frame could first have started.
};

}  // namespace mainspring::detail
