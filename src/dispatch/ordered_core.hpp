#pragma once

#include <mutex>

#include "dispatch/queue_core.hpp"

namespace mainspring::detail {

/// A queue that runs one job at a time. Producers add to one list under a short lock. The thread
/// that holds the queue takes that whole list at once, and runs it with no lock.
class OrderedCore : public QueueCore {
 public:
  using QueueCore::QueueCore;

  bool any_held_up(const std::function<bool(Job&)>& visit) const noexcept final {
    // The front of the batch may be the job that the holder is in, which counts as well.
    if (batch_.any(visit)) return true;
    const std::lock_guard lock{lock_};
    return incoming_.any(visit);
  }

  /// Makes `tracker` count a job that runs after all those that are here now.
  template <class F = void (*)()>
  void mark(
      Tracker& tracker, F marker = [] {}) {
    with_job(marker, [&](JobRef job) { return enqueue(*this, job, Entry::cleanup, &tracker); });
  }

 protected:
  /// Posts `fn` and waits for it. Throws `QueueClosed` if `entry` is refused.
  void sync_in_turn(FunctionRef<> fn, Entry entry) {
    auto post = [&](JobRef job, bool& accepted) { accepted = push(job, entry, nullptr); };
    if (!sync_through(fn, FunctionRef<JobRef, bool&>{post})) throw_closed();
  }

  JobList batch_{cache()};  // Only for the holder.
  alignas(cache_line) mutable SpinLock lock_;
  JobList incoming_{cache()};  // Guarded by `lock_`.
};

}  // namespace mainspring::detail
