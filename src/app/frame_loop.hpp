#pragma once

#include <functional>
#include <optional>

#include "app/frame_meter.hpp"
#include "app/frame_schedule.hpp"
#include "mainspring/app/frame.hpp"
#include "mainspring/app/frame_tap.hpp"
#include "mainspring/dispatch/detail/gate.hpp"
#include "timing/fixed_step.hpp"
#include "timing/frame_clock.hpp"

namespace mainspring::detail {

class Runtime;

/// The frame role: it serves the frame queue, and runs a frame whenever one is due.
class FrameLoop {
 public:
  explicit FrameLoop(Runtime& runtime);

  /// Does what is due, and returns when it next wants to be called.
  TimePoint serve() noexcept;

  /// Closes a window. The main one's closing is the program's end.
  void close(const Window& window);
  /// Takes note of the swaps since the last call.
  void collect_reports();

  // For any thread.
  [[nodiscard]] FrameStatistics statistics() const { return meter_.read(); }
  [[nodiscard]] Gate& frame_gate() noexcept { return frame_gate_; }

 private:
  enum class Stage : std::uint8_t { unstarted, running, last_draws, ended };

  TimePoint run_when_due();
  TimePoint wind_down();
  [[nodiscard]] bool should_end() const;
  [[nodiscard]] FrameSchedule::Next plan(TimePoint now);

  void run_frame(const FrameSchedule::Next& next, TimePoint due);
  void gather_input(const FrameSchedule::Next& next);
  void deliver(Event& event);
  bool admit(const Event& event);
  void run_hooks();
  void run_steps();

  Runtime& runtime_;
  PinnedCore& queue_;
  Stage stage_ = Stage::unstarted;
  std::function<bool()> draws_are_done_;

  FrameSchedule schedule_;
  PreciseWake wake_;
  TimePoint alarm_ = never;  // What the last call asked to be woken at, for a frame.
  TimePoint free_since_{};   // When a frame could first have started.
  bool driven_ = false;      // By a tap.

  FrameClock clock_;
  FixedStep steps_;
  TimePoint origin_{};  // Of `FrameInput::time`.
  std::optional<TimePoint> step_origin_;

  std::uint64_t frames_ = 0;
  TimePoint last_stamp_{};
  bool took_picture_ = false;
  FrameInput input_;
  Frame frame_;
  Step step_;
  std::vector<SwapReport> reports_;
  FrameMeter meter_;
  Gate frame_gate_;
};

}  // namespace mainspring::detail
