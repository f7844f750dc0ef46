#include "dispatch/serial_core.hpp"

#include <utility>

#include "dispatch/exit.hpp"
#include "dispatch/spin.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring::detail {

SerialCore::SerialCore(std::string name, Priority priority)
    : OrderedCore(std::move(name), priority), pool_(Pool::of(priority)) {
  pool_.start();
}

bool SerialCore::push(JobRef job, Entry entry, Tracker* tracker) {
  std::unique_lock lock{lock_};
  if (pools_refuse(entry)) return false;
  incoming_.push(job, tracker);
  posted_.count(tracker);
  last_producer_ = &this_thread;
  if (std::exchange(held_, true)) return true;
  self_ = shared_from_this();
  lock.unlock();
  pool_.submit_for(entry, *this);
  return true;
}

void SerialCore::run() noexcept {
  std::shared_ptr<QueueCore> last_owner;
  bool yields = false;
  {
    JobRunner runner{*this};
    Slice slice;
    Batching batching;
    unsigned jobs = 0;
    bool own_post = false;
    for (bool first = true;; first = false) {
      if (batch_.empty()) {
        runner.report_finished();  // Whoever holds the queue next finds these jobs counted as done.
        batching.pause_after(std::exchange(jobs, 0), own_post);
        const std::lock_guard lock{lock_};
        if (incoming_.empty()) {
          held_ = false;
          running_.store(0, std::memory_order_relaxed);
          last_owner = std::move(self_);
          break;
        }
        batch_.append(incoming_);
        own_post = last_producer_ == &this_thread;
      }
      if (!first) {
        Pool::share_next();
        if (slice.over()) {
          yields = pool_.is_wanted();
          if (yields) break;
          slice = {};
        }
      }
      begun_.count(batch_.front().tracker());
      running_.store(++jobs_begun_, std::memory_order_relaxed);  // It is only compared.
      runner.run(batch_.front());
      batch_.pop();
      ++jobs;
    }
  }
  if (yields) pool_.submit(*this);
}

void SerialCore::sync(FunctionRef<> fn, Entry /*entry*/) {
  if (!try_hold()) {
    refuse_nested_sync();
    // Most often another `sync` has it for a moment, and waiting that out beats a trip to a worker.
    const TimePoint patience = Clock::now() + spin_limit / 4;
    if (!spin_until(
            patience, [&] { return try_hold(); }, 16)) {
      return sync_in_turn(fn, Entry::cleanup);
    }
  }
  const std::unique_ptr<SerialCore, decltype([](SerialCore* held) { held->let_go(); })> held{this};
  const Activity activity{this};
  fn();
}

bool SerialCore::try_hold() noexcept {
  const std::lock_guard lock{lock_};
  return !std::exchange(held_, true);
}

void SerialCore::let_go() noexcept {
  std::unique_lock lock{lock_};
  held_ = !incoming_.empty();
  if (!held_) return;
  self_ = shared_from_this();
  lock.unlock();
  pool_.submit(*this);
}

void SerialCore::abandon(Activity& level) noexcept {
  if (dynamic_cast<JobRunner*>(&level) == nullptr) return let_go();
  if (!batch_.empty()) batch_.pop();
  pool_.submit(*this);
}

bool SerialCore::flush() {
  std::unique_lock lock{lock_};
  if (!held_) return false;
  flushed_streak_ = posted_.number;
  lock.unlock();
  ++flushes_;
  mark(all_flushed(), [this] { --flushes_; });
  return true;
}

void SerialCore::visit_work(const Visit& visit) const {
  const std::lock_guard lock{lock_};
  if (held_) visit(running_.load(std::memory_order_relaxed));
}

bool SerialCore::is_flushed(const Excused& excused, const InTheWay& in_the_way) const {
  const std::lock_guard lock{lock_};
  if (flushes_ == 0) return true;
  const unsigned streak = begun_.number;
  const Tracker* const running = begun_.tracker;
  if (!excused(running)) return false;
  if (streak != flushed_streak_) in_the_way(running);
  return streak == flushed_streak_;
}

}  // namespace mainspring::detail
