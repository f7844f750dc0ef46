#include "mainspring/dispatch/manual_clock.hpp"

#include <algorithm>

#include "dispatch/alarms.hpp"
#include "mainspring/core/error.hpp"

namespace mainspring {
namespace {

constinit detail::SpinLock lock;                                    // Guards the pointer.
constinit const std::shared_ptr<detail::Alarms>* manual = nullptr;  // Of the living clock.

}  // namespace

std::shared_ptr<detail::Alarms> detail::Alarms::for_new_timer() {
  {
    const std::lock_guard guard{lock};
    if (manual != nullptr) return *manual;
  }
  return {std::shared_ptr<void>{}, &instance()};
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
  while (const auto alarm = alarms_->take_due(never)) alarm->abandon();
}

TimePoint ManualClock::now() const noexcept { return alarms_->now(); }

TimePoint ManualClock::next_timer() const { return alarms_->earliest(); }

void ManualClock::advance_to(TimePoint time) {
  alarms_->set_now(std::max(time, now()));
  while (const auto alarm = alarms_->take_due(time)) alarm->ring();
}

}  // namespace mainspring
