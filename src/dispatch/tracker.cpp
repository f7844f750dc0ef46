#include "dispatch/tracker.hpp"

#include <utility>

#include "dispatch/exit.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/pinned_core.hpp"
#include "dispatch/wait.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

struct Tracker::Sleeper {
  explicit Sleeper(Tracker& watched) : tracker(watched) {
    const std::lock_guard lock{tracker.mutex_};
    next = std::exchange(tracker.sleepers_, this);
    if (pinned) ++tracker.pinned_sleepers_;
    if (tracker.empty()) finish();
  }
  ~Sleeper() {
    const std::lock_guard lock{tracker.mutex_};
    Sleeper** link = &tracker.sleepers_;
    while (*link != this) link = &(*link)->next;
    *link = next;
    if (pinned) --tracker.pinned_sleepers_;
  }

  void finish() noexcept {
    finished = true;
    woken.set();
  }
  /// After a wake-up: whether the wait is over. If not, it can be woken again.
  bool is_finished() noexcept {
    const std::lock_guard lock{tracker.mutex_};
    if (!finished) woken.reset();
    return finished;
  }

  Tracker& tracker;
  Sleeper* next;
  const bool pinned = this_thread.pinned != nullptr;
  bool finished = false;
  Signal woken;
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
      sleeper->finish();
    }
    callbacks.swap(callbacks_);
  }
  lock.unlock();
  if (!callbacks.empty() && !watched) on_unwatched();
  for (const auto& callback : callbacks) (*callback)();
  release();
}

void Tracker::wake_pinned_sleepers() noexcept {
  if (pinned_sleepers_ == 0) return;
  const std::lock_guard lock{mutex_};
  for (Sleeper* sleeper = sleepers_; sleeper != nullptr; sleeper = sleeper->next) {
    if (sleeper->pinned) sleeper->woken.set();
  }
}

void Tracker::when_empty(std::unique_ptr<Callback> callback) {
  enter();
  const auto leave_again = [](Tracker* tracker) { tracker->leave(); };
  const std::unique_ptr<Tracker, decltype(leave_again)> counted{this, leave_again};
  const std::lock_guard lock{mutex_};
  callbacks_.push_back(std::move(callback));
}

bool Tracker::wait_until(TimePoint deadline, const char* call) {
  if (!Ledger::is_on() || !Lineage::is(Lineage::Role::frame)) return block(deadline, call);
  // The wait may serve the frame queue, so a note marks where it ended, and how.
  Ledger& ledger = Ledger::instance();
  const Awaited awaited{.call = call, .work = this, .tracker = this, .timed = true};
  ledger.play({}, &awaited);
  bool emptied = false;
  const std::optional<Note> recorded = ledger.take_if(NoteKind::wait);
  const bool* const had_emptied = recorded ? std::get_if<bool>(&recorded->value.data) : nullptr;
  if (had_emptied != nullptr && *had_emptied) {
    deadline = never;
    const TimePoint since = Clock::now();
    while (Ledger::is_replaying() && !block(Clock::now() + 1ms, call))
      ledger.expect_end_of_wait(*this, since);
  }
  const auto note_the_end = [&](bool* result) {
    ledger.write({.kind = NoteKind::wait, .value = {*result}});
  };
  const std::unique_ptr<bool, decltype(note_the_end)> also_on_a_throw{&emptied, note_the_end};
  if (had_emptied != nullptr && !*had_emptied && deadline != never) return false;
  return emptied = block(deadline, call);
}

bool Tracker::block(TimePoint deadline, const char* call) {
  if (empty()) return true;
  if (is_forked_child) throw_forked(call);
  Sleeper sleeper{*this};
  // A later job may close a cycle through this thread. Nothing tells us, so we look again.
  const bool holds_queues = this_thread.top != nullptr || this_thread.pinned != nullptr;
  for (Duration pause = 1ms;; pause = std::min<Duration>(pause * 2, 128ms)) {
    while (PinnedCore::serve_for(*this) && Clock::now() < deadline) pause = 1ms;
    const Wait wait{{.call = call, .work = this, .tracker = this, .timed = deadline != never},
                    sleeper.woken};
    const TimePoint until = holds_queues ? std::min(deadline, Clock::now() + pause) : deadline;
    if (block_until(sleeper.woken, {queues_}, until) && sleeper.is_finished()) return true;
    if (Clock::now() >= deadline) return false;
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
