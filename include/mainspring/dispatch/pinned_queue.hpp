#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "mainspring/dispatch/queue.hpp"
#include "mainspring/dispatch/wakeup.hpp"

namespace mainspring {

namespace detail {
class PinnedCore;
}

/// The owner's end of a serial queue that one thread serves from its own loop. The main, frame and
/// GL queues are of this kind.
///
///     while (running) {
///       if (!pinned.serve()) wakeup->wait_until();
///     }
class PinnedQueue {
 public:
  /// Pins the new queue to the calling thread. `wakeup` is notified when a task arrives.
  PinnedQueue(std::string name, const std::shared_ptr<Wakeup>& wakeup);
  PinnedQueue(const PinnedQueue&) = delete;
  PinnedQueue& operator=(const PinnedQueue&) = delete;
  /// Closes the queue for good, and drops the tasks that were never served.
  ~PinnedQueue();

  /// The handle that others post to. Any thread.
  [[nodiscard]] const Queue& queue() const noexcept { return queue_; }

  /// Runs the tasks posted before this call, and stops early once `budget` is spent. Returns
  /// whether tasks remain. Throws `UsageError` on another thread, or inside one of the tasks.
  bool serve(Duration budget = std::chrono::milliseconds{1});

  // A position names a place in the stream of tasks: that after the first so many. With it, a loop
  // keeps work of its own in order with the tasks.

  /// The position after every task that it has accepted. Any thread.
  [[nodiscard]] std::uint64_t position() const noexcept;
  /// Whether every task before `position` has finished. Any thread.
  [[nodiscard]] bool has_run(std::uint64_t position) const noexcept;
  /// About how many tasks have not finished. Any thread.
  [[nodiscard]] std::uint64_t backlog() const noexcept;
  /// Like `serve`, for the tasks before `position` that it has by now.
  bool serve_to(std::uint64_t position, TimePoint deadline = never);
  /// Runs the tasks before `position`, and then `fn` as if it were the next.
  template <std::invocable F>
  void run_at(std::uint64_t position, F fn) {
    run_at(position, detail::FunctionRef<>{fn});
  }
  /// Whether the caller is inside one of the tasks.
  [[nodiscard]] bool is_serving() const noexcept;

  /// Moves the queue to another thread: its thread calls `unpin`, then the new one calls `pin`.
  /// Tasks wait in between. Both throw `UsageError` out of turn.
  void unpin();
  void pin(const std::shared_ptr<Wakeup>& wakeup);

  // The steps of shutdown, in order. Each may be left out.

  /// `async` is refused from now on, and `sync` and `cleanup` are not. Any thread.
  void close() noexcept;
  /// `sync` from other threads is refused too, because no loop serves it any more. Any thread.
  void seal() noexcept;
  /// Destroys the tasks that have not run. Throws `UsageError` where `serve` would.
  void discard();

 private:
  void run_at(std::uint64_t position, detail::FunctionRef<> fn);
  [[nodiscard]] detail::PinnedCore& core() const noexcept;

  Queue queue_;
};

}  // namespace mainspring
