#pragma once

#include "app/frame_ledger.hpp"
#include "mainspring/app/options.hpp"
#include "mainspring/dispatch/queue.hpp"
#include "timing/step_clock.hpp"

namespace mainspring::detail {

/// Throws `UsageError` for a value that is out of range.
void check(const Timing& timing);

/// The application's `Timing`, and the steps that follow it. Only the frame thread changes it, so a
/// change has a place among the frames that a replay can repeat.
class TimeControl {
 public:
  TimeControl(const Options& options, Control& control, const Queue& frame_queue,
              const FrameLedger& ledger);

  // For any thread.
  [[nodiscard]] Timing read() const;
  template <class T>
  void set(T Timing::*field, T value) {
    Timing alone;
    alone.*field = value;
    check(alone);
    auto change = [this, field, value] {
      Timing changed = timing_;
      changed.*field = value;
      apply(changed);
    };
    // A draw may be on the frame thread in one mode and not in another, and must replay in both.
    if (frame_queue_.is_current() &&
        (ledger_.get() == nullptr || Lineage::is(Lineage::Role::frame))) {
      return change();
    }
    frame_queue_.async(change);
  }

  // For the frame thread.
  [[nodiscard]] const Timing& current() const noexcept { return timing_; }
  [[nodiscard]] StepClock& steps() noexcept { return steps_; }

 private:
  void apply(const Timing& changed);

  Control& control_;
  const Queue& frame_queue_;
  const FrameLedger& ledger_;
  StepClock steps_;
  mutable SpinLock lock_;  // For writes to the one below, and other threads' reads.
  Timing timing_;
};

}  // namespace mainspring::detail
