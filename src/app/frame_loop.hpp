#pragma once

#include <functional>
#include <optional>

#include "app/frame_meter.hpp"
#include "app/time_control.hpp"
#include "mainspring/app/frame.hpp"
#include "mainspring/app/frame_tap.hpp"
#include "mainspring/app/options.hpp"
#include "timing/frame_schedule.hpp"

namespace mainspring::detail {

class ClipboardRequests;
class LayerStack;

/// The frame role: it serves the frame queue, and runs a frame whenever one is due.
class FrameLoop {
 public:
  /// They outlive it.
  struct Parts {
    Application& app;
    const Options& options;
    Platform& platform;
    Control& control;
    PinnedQueue& queue;
    ClipboardRequests& clipboard;
    WindowSet& windows;
    GlRole& gl;
    LayerStack& layers;
    TimeControl& time;
    FrameLedger& ledger;
  };
  explicit FrameLoop(const Parts& parts);

  /// Does what is due, and returns when it next wants to be called, or nothing after the last
  /// frame.
  std::optional<TimePoint> serve() noexcept;

  /// After the last frame and its draws: ends a recording or a replay.
  void finish() noexcept;
  /// Closes a window. The main one's closing is the program's end.
  void close(const Window& window);
  /// Takes note of the frames that were presented since the last call.
  void collect_presented();

  // For any thread.
  [[nodiscard]] FrameStatistics statistics() const { return meter_.read(); }

 private:
  TimePoint run_when_due();
  void tidy_layers();
  bool do_chore(const Note& chore);
  [[nodiscard]] bool should_end() const;
  [[nodiscard]] FramePlan next_plan(TimePoint now);
  [[nodiscard]] FramePlan make_plan(TimePoint now);

  void run_frame(const FramePlan& plan, TimePoint due);
  void serve_queue(TimePoint start);
  void gather_input(const FramePlan& plan, TimePoint picture);
  void deliver(Event& event);
  bool admit(const Event& event);
  void run_hooks();
  void run_steps();

  Application& app_;
  const Options& options_;
  Platform& platform_;
  Control& control_;
  PinnedQueue& queue_;
  ClipboardRequests& clipboard_;
  WindowSet& windows_;
  GlRole& gl_;
  LayerStack& layers_;
  FrameLedger& ledger_;
  const Timing& timing_;
  StepClock& steps_;
  bool attached_ = false;

  FrameSchedule schedule_;
  FrameAlarm alarm_;
  FrameSource* source_ = nullptr;  // If there is one, it takes the schedule's place.

  std::uint64_t frames_ = 0;
  TimePoint last_stamp_{};
  bool took_picture_ = false;
  FrameInput input_;
  Frame frame_;
  Step step_;
  std::vector<FinishedFrame> presented_;
  FrameMeter meter_;
  const Ledger::Chores chores_ = [this](const Note& chore) { return do_chore(chore); };
};

}  // namespace mainspring::detail
