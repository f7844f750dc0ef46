#include "dispatch/pinned_core.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/threads.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/spin.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring::detail {

bool PinnedCore::push(JobRef job, Entry entry, Tracker* tracker) {
  const bool needed_for_shutdown = entry == Entry::cleanup || entry == Entry::parting;
  return add(job, tracker, needed_for_shutdown ? Stage::dead : Stage::closed);
}

bool PinnedCore::add(JobRef job, Tracker* tracker, Stage refused_from) {
  std::unique_lock lock{lock_};
  if (stage_ >= refused_from) return false;
  const bool first = incoming_.empty();
  incoming_.push(job, tracker);
  // Only the lock's holder writes it. The release pairs with position().
  accepted_.store(accepted_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  if (tracker != nullptr) tracker->wake_pinned_sleepers();  // The lock keeps the job, and so it.
  if (!first) return true;
  const std::shared_ptr<Wakeup> wakeup = wakeup_;
  lock.unlock();
  if (wakeup) wakeup->notify();
  return true;
}

void PinnedCore::sync(FunctionRef<> fn, Entry /*entry*/) {
  if (is_current()) return run_at(position(), fn);
  if (stage_ >= Stage::sealed) throw_closed();  // That is the cause, even if it would deadlock too.
  // The job counts as work of the caller's scope, so a thread that waits for that serves it. The
  // caller cannot know that its scope is being destroyed on the very thread that it needs.
  const Activity* const level =
      Activity::find([](const Activity& at) { return at.scope() != nullptr; });
  Tracker* const scope = level != nullptr ? level->scope() : nullptr;
  auto post = [&](JobRef job, bool& accepted) {
    if (Ledger::is_on() && Ledger::instance().is_frame_queue(*this)) {
      accepted = Ledger::instance().submit(*this, job, Entry::plain, scope, Work::sync);
      if (accepted) return;  // If not, the recording has ended meanwhile.
    }
    if (scope != nullptr) scope->enter(bits());
    accepted = add(job, scope, Stage::sealed);
    if (scope != nullptr && !accepted) scope->leave();
  };
  if (!sync_through(fn, FunctionRef<JobRef, bool&>{post}, 0, scope)) throw_closed();
}

void PinnedCore::abandon(Activity& level) noexcept {
  if (dynamic_cast<JobRunner*>(&level) == nullptr || batch_.empty()) return;
  batch_.pop();
  ++finished_;
}

void PinnedCore::pin(const std::shared_ptr<Wakeup>& wakeup) {
  if (!wakeup) throw UsageError("A PinnedQueue needs a Wakeup, or its thread would sleep on.");
  const ThreadState* nobody = nullptr;
  if (!thread_.compare_exchange_strong(nobody, &this_thread)) {
    throw UsageError(fmt::format(
        "The queue \"{}\" is still pinned to a thread. Call unpin() on that thread first.",
        name()));
  }
  sibling_ = std::exchange(this_thread.pinned, this);
  {
    const std::lock_guard lock{lock_};
    wakeup_ = wakeup;
  }
  if (finished_ < position()) wakeup->notify();
}

void PinnedCore::unpin() {
  require_own_thread("unpin()");
  PinnedCore** link = &this_thread.pinned;
  while (*link != this) link = &(*link)->sibling_;
  *link = sibling_;
  std::shared_ptr<Wakeup> old;
  {
    const std::lock_guard lock{lock_};
    old.swap(wakeup_);
  }
  thread_ = nullptr;
}

void PinnedCore::advance_to(Stage stage) noexcept {
  const std::lock_guard lock{lock_};
  stage_ = std::max(stage_.load(), stage);
}

bool PinnedCore::is_served() const noexcept {
  const std::lock_guard lock{lock_};
  return wakeup_ && stage_ < Stage::sealed;
}

void PinnedCore::require_own_thread(const char* call) const {
  if (!is_current()) {
    throw_wrong_thread(call, fmt::format("the thread that \"{}\" is pinned to", name()),
                       "Post a task to that queue instead.");
  }
  if (Activity::inside(*this)) {
    throw UsageError(fmt::format(
        "{} was called from a task of the queue \"{}\" itself. Call it from the thread's own loop.",
        call, name()));
  }
}

bool PinnedCore::refill() noexcept {
  const std::lock_guard lock{lock_};
  batch_.append(incoming_);
  return !batch_.empty();
}

bool PinnedCore::serve_to(std::uint64_t position, TimePoint deadline) {
  require_own_thread("serve()");
  position = std::min(position, this->position());
  if (std::uint64_t done = finished_; done < position) {
    JobRunner runner{*this};
    Slice slice{deadline};
    do {
      if (batch_.empty()) refill();
      runner.run(batch_.front());
      batch_.pop();
      finished_.store(++done, std::memory_order_release);  // Pairs with backlog().
    } while (done < position && !slice.over());
  }
  return finished_ < this->position();
}

void PinnedCore::run_at(std::uint64_t position, FunctionRef<> fn) {
  refuse_nested_sync();
  serve_to(position);
  const Activity activity{this};
  fn();
}

void PinnedCore::drop_all() noexcept {
  while (!batch_.empty() || refill()) {
    Tracker* const tracker = batch_.front().tracker();
    {
      const Activity activity{this};
      batch_.front().drop();
    }
    batch_.pop();
    ++finished_;
    if (tracker != nullptr) tracker->leave();
  }
}

bool PinnedCore::serve_for(const Tracker& tracker) {
  for (PinnedCore* queue = this_thread.pinned; queue != nullptr; queue = queue->sibling_) {
    if (tracker.may_use(*queue) && !Activity::inside(*queue) && queue->keeps_waiting(tracker)) {
      queue->serve_to(queue->position());
      return true;  // The jobs may have changed the list of queues.
    }
  }
  return false;
}

bool PinnedCore::has_idle_backlog() noexcept {
  const PinnedCore* queue = this_thread.pinned;
  while (queue != nullptr && (queue->backlog() == 0 || Activity::inside(*queue)))
    queue = queue->sibling_;
  return queue != nullptr;
}

void PinnedCore::serve_all() {
  for (PinnedCore* queue = this_thread.pinned; queue != nullptr; queue = queue->sibling_) {
    if (!Activity::inside(*queue)) queue->serve_to(queue->position());
  }
}

}  // namespace mainspring::detail
