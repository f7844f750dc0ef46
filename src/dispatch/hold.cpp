#include "dispatch/hold.hpp"

#include <algorithm>

#include "dispatch/concurrent_core.hpp"
#include "dispatch/wait.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

void Hold::begin() noexcept {
  builder_ = &this_thread;
  exceptions_ = std::uncaught_exceptions();
  probe_.emplace();
  scope_.hold_ = this;
}

void Hold::lift() noexcept {
  if (scope_.active_hold() == nullptr) return;
  const std::lock_guard lock{lock_};
  scope_.hold_ = nullptr;
  for (Signal* waiting : waiting_) waiting->set();
}

bool Hold::park(QueueCore& queue, JobRef job) {
  auto* const concurrent = dynamic_cast<ConcurrentCore*>(&queue);
  if (concurrent == nullptr) return false;
  const Place wanted{concurrent, concurrent->barriers_posted()};
  const std::lock_guard lock{lock_};
  auto found = std::find_if(parked_.begin(), parked_.end(),
                            [&](const Parked& parked) { return parked.place == wanted; });
  if (found == parked_.end()) {
    // One job stands in the queue for them all, so barriers and waits see that there is work.
    auto stand_in = [this, wanted] {
      std::ignore = pass();  // Each of them asks again.
      unpark(wanted);
    };
    scope_.enter();
    if (!with_job(stand_in, [&](JobRef ref) { return queue.push(ref, Entry::plain, &scope_); })) {
      scope_.leave();  // The caller's count remains.
      return false;
    }
    found = parked_.emplace(parked_.end());
    found->place = wanted;
  }
  found->jobs.push(job, &scope_);
  return true;
}

void Hold::unpark(Place place) noexcept {
  const std::lock_guard lock{lock_};
  parked_.remove_if([&](Parked& parked) {
    if (parked.place == place) place.queue->add_ahead_of_barriers(parked.jobs);
    return parked.place == place;
  });
}

bool Hold::wait_for_constructor() noexcept {
  // It serves its own queue only to wait for it.
  if (builder_ == &this_thread) return std::uncaught_exceptions() <= exceptions_;
  Signal lifted;
  {
    const std::lock_guard lock{lock_};
    if (scope_.active_hold() == nullptr) return true;
    waiting_.push_back(&lifted);
  }
  // The constructor may be waiting for this job through a future or a lock, which we cannot see.
  // We take it to be once it has slept for a second, or after ten seconds of anything.
  const Signal never_set;
  const Wait wait{{.call = "Scope"}, never_set};
  bool unwinding = false;
  const auto is_builder = [&](const Wait::Waiter& waiter) {
    if (waiter.thread == builder_) unwinding = waiter.exceptions > exceptions_;
    return waiter.thread == builder_;
  };
  os::ThreadProbe builder = *probe_;
  const TimePoint start = Clock::now();
  Duration asleep{};
  for (TimePoint last = start; !wait.holds_up(is_builder);) {
    unwinding = false;
    if (block_until(lifted, {}, last + 2ms)) break;
    const TimePoint now = Clock::now();
    const Duration passed = now - std::exchange(last, now);
    const bool sleeps = builder.is_asleep() && !Wait::is_waiting(*builder_);
    asleep = sleeps ? asleep + passed : std::max<Duration>(asleep - 4 * passed, 0s);
    if (asleep < 1s && now < start + 10s) continue;
    log::library(log::Level::warn,
                 "A constructor seems to be waiting for work in its scope(), so that starts now. "
                 "Wait with scope().wait(), or move the wait to on_attach().");
    lift();
    break;
  }
  const std::lock_guard lock{lock_};
  std::erase(waiting_, &lifted);
  return !unwinding;
}

}  // namespace mainspring::detail
