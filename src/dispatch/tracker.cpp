#include "dispatch/tracker.hpp"

#include <utility>

#include "dispatch/pinned_core.hpp"
#include "dispatch/wait.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

struct Tracker::Sleeper {
  explicit Sleeper(Tracker& watched) : tracker(watched) {
    const std::lock_guard lock{tracker.mutex_};
    next = std::exchange(tracker.sleepers_, this);
    if (tracker.empty()) done.set();
  }
  ~Sleeper() {
    const std::lock_guard lock{tracker.mutex_};
    Sleeper** link = &tracker.sleepers_;
    while (*link != this) link = &(*link)->next;
    *link = next;
  }

  Tracker& tracker;
  Sleeper* next;
  Signal done;
};

std::shared_ptr<Tracker> Tracker::share() {
  ++references_;
  return {this, [](Tracker* tracker) { tracker->release(); }};
}

void Tracker::release() noexcept {
  if (--references_ == 0) delete this;
}

void Tracker::became_empty() noexcept {
  std::vector<std::unique_ptr<Callback>> callbacks;
  std::unique_lock lock{mutex_};
  const bool watched = sleepers_ != nullptr;
  if (empty()) {
    for (Sleeper* sleeper = sleepers_; sleeper != nullptr; sleeper = sleeper->next) {
      sleeper->done.set();
    }
    callbacks.swap(callbacks_);
  }
  lock.unlock();
  if (!callbacks.empty() && !watched) on_unwatched();
  for (const auto& callback : callbacks) (*callback)();
  release();
}

void Tracker::when_empty(std::unique_ptr<Callback> callback) {
  enter();
  const auto leave_again = [](Tracker* tracker) { tracker->leave(); };
  const std::unique_ptr<Tracker, decltype(leave_again)> counted{this, leave_again};
  const std::lock_guard lock{mutex_};
  callbacks_.push_back(std::move(callback));
}

bool Tracker::wait_until(TimePoint deadline, const char* call) {
  if (empty()) return true;
  Sleeper sleeper{*this};
  // A job may yet be posted to a queue that this thread holds. Nothing tells us, so we look again.
  const bool holds_queues = this_thread.top != nullptr || this_thread.pinned != nullptr;
  for (Duration pause = 1ms;; pause = std::min<Duration>(pause * 2, 128ms)) {
    if (PinnedCore::serve_for(*this)) pause = Duration{100us};
    std::optional<Wait> wait;
    if (deadline == never) {
      wait.emplace(Awaited{.call = call, .work = this, .tracker = this}, sleeper.done);
    }
    const TimePoint until = holds_queues ? std::min(deadline, Clock::now() + pause) : deadline;
    if (block_until(sleeper.done, queues_, until)) return true;
    if (until == deadline) return false;
  }
}

void JobRunner::fail() noexcept {
  const std::exception_ptr error = std::exchange(error_, nullptr);
  if (tracker_ != nullptr) {
    tracker_->fail(error);
  } else {
    report_failure(error);
  }
}

}  // namespace mainspring::detail
