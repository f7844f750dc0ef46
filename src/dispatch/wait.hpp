#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "dispatch/activity.hpp"
#include "mainspring/core/detail/sync.hpp"

namespace mainspring::detail {

class Runnable;
class Tracker;

/// What a blocked thread waits for.
struct Awaited {
  const char* call;                  ///< For the error: "sync()", "Group::wait()".
  const QueueCore* queue = nullptr;  ///< Its turn on this queue,
  const void* work = nullptr;        ///< or running jobs with this `Activity::work`,
  const Tracker* tracker = nullptr;  ///< or this tracker's jobs that have not started.
  const Tracker* scope = nullptr;    ///< Whoever waits for this scope will serve the `sync`.
  std::uint64_t barrier = 0;         ///< On a concurrent queue: the last barrier ahead of it.
  bool others_only = false;          ///< Work that this thread is in does not count.
  bool still_running = false;        ///< It will wait, but runs other code until then.
  bool timed = false;                ///< It ends by itself, so it is part of no deadlock.
};

/// An edge in the graph of who waits for whom. The wait that would close a cycle throws
/// `DeadlockError` from its constructor, so the graph never has one.
class Wait {
 public:
  /// The wait is over, and no longer an edge, once `done` is set.
  Wait(const Awaited& awaited, const Signal& done);
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait();

  /// Ends `Awaited::still_running`.
  void begin_blocking() noexcept;

  /// Another thread, as it was when it began to wait.
  struct Waiter {
    const ThreadState* thread;
    bool in_task;
    int exceptions;  ///< Those that are unwinding its stack.
  };
  /// Whether a thread that `pick` accepts waits for this one, directly or through others.
  [[nodiscard]] bool holds_up(const std::function<bool(const Waiter&)>& pick) const;
  /// Whether `thread` is in any wait.
  [[nodiscard]] static bool is_waiting(const ThreadState& thread);

 private:
  /// A name for what `other`'s thread holds that this wait needs. Empty if there is nothing.
  [[nodiscard]] std::string held_by(const Wait& other) const;
  [[nodiscard]] bool has_job_on(const QueueCore& queue) const;
  bool leads_to(const Wait& start, std::vector<std::string>& path);

  Awaited awaited_;  // It changes only under the graph's mutex.
  const Signal& done_;
  const ThreadState* const thread_ = &this_thread;
  const ThreadState held_ = this_thread;  // This part of its stack stays as it is.
  const int exceptions_ = std::uncaught_exceptions();
  // Guarded by the graph's mutex.
  Wait* next_ = nullptr;
  std::uint64_t visited_ = 0;
};

/// What must get a worker for a wait to end.
struct Needs {
  std::uint64_t queue_bits = 0;        ///< Anything on the pools of these `QueueCore::bits`,
  const Runnable* runnable = nullptr;  ///< or only this.
};

/// Blocks until `done` or the deadline, and returns which. The pools are kept going meanwhile.
bool block_until(Signal& done, Needs needs, TimePoint deadline = never) noexcept;

}  // namespace mainspring::detail
