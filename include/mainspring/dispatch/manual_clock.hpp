#pragma once

#include <functional>
#include <memory>

#include "mainspring/core/time.hpp"

namespace mainspring {

namespace detail {
class Alarms;
}

/// For tests. While it lives, every timer and `delay` that the process starts follows it and not
/// the real clock. When it ends, those that are left are cancelled.
class ManualClock {
 public:
  /// Throws `UsageError` if another is alive.
  explicit ManualClock(TimePoint start = {});
  ManualClock(const ManualClock&) = delete;
  ManualClock& operator=(const ManualClock&) = delete;
  ~ManualClock();

  [[nodiscard]] TimePoint now() const noexcept;
  /// When the next timer is due, or `never`.
  [[nodiscard]] TimePoint next_timer() const;

  /// Moves the clock on, and posts the task of each timer that is due. It does not wait for them.
  void advance_to(TimePoint time);
  /// The same, but it stops at each timer on the way and calls `run_tasks`, so no tick is skipped.
  void advance_to(TimePoint time, const std::function<void()>& run_tasks);

 private:
  std::shared_ptr<detail::Alarms> alarms_;
};

}  // namespace mainspring
