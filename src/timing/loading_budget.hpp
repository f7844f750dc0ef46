#pragma once

#include <algorithm>

#include "timing/pacer.hpp"
#include "timing/recent.hpp"

namespace mainspring::detail {

/// Decides when a task of the loading queue may run, so that it makes no frame late and still never
/// starves. It never reads the time.
class LoadingBudget {
 public:
  void frame_began(TimePoint now) noexcept { frame_began_ = now; }
  /// Loading is owed a task and a little time after each frame. Frames that start as soon as they
  /// can leave no gaps, so after those it is owed more.
  void frame_ended(const FramePlan& plan, bool tasks_wait) noexcept {
    using std::chrono::milliseconds;
    frame_began_ = never;
    const Duration share = plan.period > Duration{} ? plan.period / 2 : milliseconds{4};
    owed_ = plan.kind == FramePlan::Kind::eager ? share : milliseconds{1};
    if (!tasks_wait) owed_ = {};
  }
  [[nodiscard]] bool is_owed() const noexcept { return owed_ > Duration{}; }

  /// When the next task may start. A frame that is long overdue may be waiting for that task.
  [[nodiscard]] TimePoint next_start(TimePoint now, TimePoint next_frame) const noexcept {
    constexpr Duration overdue = std::chrono::milliseconds{100};
    if (frame_began_ != never) return frame_began_ + overdue;
    return is_owed() || now + task_time() < next_frame ? now : next_frame + overdue;
  }
  [[nodiscard]] Duration task_time() const noexcept { return costs_.from_top(0); }
  void ran(Duration cost) noexcept {
    costs_.add(cost);
    owed_ = std::max(owed_ - cost, Duration{});
  }

 private:
  TimePoint frame_began_ = never;  // Of the frame that is being drawn.
  Duration owed_{};
  Recent<3> costs_;
};

}  // namespace mainspring::detail
