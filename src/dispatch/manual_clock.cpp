#include "mainspring/dispatch/manual_clock.hpp"

#include <algorithm>

#include "dispatch/alarms.hpp"
#include "mainspring/core/error.hpp"

namespace mainspring {
namespace {

constinit detail::SpinLock lock;                                    // Guards the pointer.
constinit const std::shared_ptr<detail::Alarms>* manual = nullptr;  // Of the living clock.

}  // namespace

std::shared_ptr<detail::Alarms> detail::Alarms::for_new_timer(bool in_replay) {
  {
    const std::lock_guard guard{lock};
    if (manual != nullptr) return *manual;
  }
  if (!in_replay) return {std::shared_ptr<void>{}, &instance()};
  static Alarms* const skipping = start(true);
  return {std::shared_ptr<void>{}, skipping};
}

ManualClock::ManualClock(TimePoint start) : alarms_(std::make_shared<detail::Alarms>(start)) {
  const std::lock_guard guard{lock};
  if (manual != nullptr) {
    throw UsageError(
        "A ManualClock is alive already, perhaps that of a Driver or a replay. End it first.");
  }
  manual = &alarms_;
}

ManualClock::~ManualClock() {
  {
    const std::lock_guard guard{lock};
    manual = nullptr;
  }
  alarms_->close();
}

TimePoint ManualClock::now() const noexcept { return alarms_->now(); }

TimePoint ManualClock::next_timer() const { return alarms_->earliest(); }

void ManualClock::advance_to(TimePoint time, const std::function<void()>& run_tasks) {
  // A timer that sets itself again with no delay must not hold time still for ever.
  constexpr Duration least_step = std::chrono::microseconds{50};
  for (bool first = true; next_timer() <= time && (first || now() < time); first = false) {
    const TimePoint due = next_timer();
    advance_to(first || due > now() ? due : std::min(time, now() + least_step));
    run_tasks();
  }
  advance_to(time);
}

void ManualClock::advance_to(TimePoint time) {
  alarms_->set_now(std::max(time, now()));
  while (const auto alarm = alarms_->take_due(time)) alarm->ring();
}

}  // namespace mainspring
