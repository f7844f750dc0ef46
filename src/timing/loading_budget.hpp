#pragma once

#include "timing/pacer.hpp"
#include "timing/recent.hpp"

namespace mainspring::detail {

/// Decides when a task of the loading queue may run, so that it makes no frame late and still never
/// starves. It never reads the time.
class LoadingBudget {
 public:
  /// Loading is owed a little time after each frame. Frames that start as soon as they can leave no
  /// gaps, so after those it is owed more.
  void frame_ended(const FramePlan& plan, TimePoint now) noexcept {
    using std::chrono::milliseconds;
    const Duration share = plan.period > Duration{} ? plan.period / 2 : milliseconds{4};
    owed_until_ = now + (plan.kind == FramePlan::Kind::eager ? share : milliseconds{1});
  }
  [[nodiscard]] bool is_owed(TimePoint now) const noexcept { return now < owed_until_; }

  /// When the next task may start. If a frame is long overdue, it may be waiting for that task.
  [[nodiscard]] TimePoint next_start(TimePoint now, TimePoint next_frame) const noexcept {
    constexpr Duration overdue = std::chrono::milliseconds{20};
    return now + task_time() < next_frame ? now : next_frame + overdue;
  }
  [[nodiscard]] Duration task_time() const noexcept { return costs_.from_top(0); }
  void ran(Duration cost) noexcept { costs_.add(cost); }

 private:
  TimePoint owed_until_{};
  Recent<3> costs_;
};

}  // namespace mainspring::detail
