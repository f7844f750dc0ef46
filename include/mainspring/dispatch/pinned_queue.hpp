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

  /// Moves the queue to another thread: its thread calls `unpin`, then the new one calls `pin`.
  /// Tasks wait in between. Both throw `UsageError` out of turn.
  void unpin();
  void pin(const std::shared_ptr<Wakeup>& wakeup);

  /// Begins shutdown: `async` is refused from now on, and `sync` and `cleanup` are not. Any thread.
  void close() noexcept;

 private:
  [[nodiscard]] detail::PinnedCore& core() const noexcept;

  Queue queue_;
};

}  // namespace mainspring
