#include "app/drain.hpp"

#include <utility>

#include "dispatch/registry.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

void Drain::begin(std::function<void()> done, const std::function<void(Tracker&)>& count_own) {
  Tracker& whole = *workers_->whole;
  whole.enter();  // For the workers.
  whole.enter();  // For this function.
  flush_pools();
  began_ = Clock::now();
  count_own(whole);
  all_flushed().when_empty(make_callback([workers = workers_] {
    // A second round, for what those tasks have posted, and for a group's notify().
    if (!workers->released) flush_pools();
    all_flushed().when_empty(make_callback([workers] { workers->release(); }));
  }));
  whole.when_empty(make_callback(std::move(done)));
  whole.leave();
}

TimePoint Drain::look() {
  const TimePoint began = began_;
  if (began == never) return never;
  const TimePoint now = Clock::now();
  if (now < next_look_) return next_look_;
  if (!workers_->released && leave_flush_to_scopes(now - began)) workers_->release();
  // What still holds us up may be waiting, in some way that we cannot see, for a member to stop.
  if (now - began > 2s) stop_watched_scopes(FailureSink::number_of_thread());
  if (now - began > 3s && !workers_->whole->empty() && !std::exchange(complained_, true)) {
    log::library(log::Level::warn,
                 "Shutdown has waited 3 seconds for a task. A long task should watch its scope's "
                 "stop_token().");
  }
  return next_look_ = now + 20ms;
}

}  // namespace mainspring::detail
