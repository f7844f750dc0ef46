#pragma once

namespace mainspring::detail {

class PinnedCore;
class QueueCore;
class Activity;
class Tracker;

/// What one thread is in the middle of. Others read it only while that thread is in a `Wait`.
struct ThreadState {
  Activity* top = nullptr;
  PinnedCore* pinned = nullptr;  ///< The first of the queues that are pinned to it.
};

extern constinit thread_local ThreadState this_thread;

/// One level of a thread's stack of work: the queue that it holds, and the group, scope, loop or
/// `sync` that the running job belongs to. Either may be null.
class Activity {
 public:
  explicit Activity(QueueCore* held, const void* owner = nullptr) noexcept
      : queue(held), work(owner), below(this_thread.top) {
    this_thread.top = this;
  }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { this_thread.top = below; }

  /// The thread is about to block. Lets other threads have the jobs that it took for later.
  virtual void before_blocking() noexcept {}

  /// The scope whose code runs at this level, or null.
  [[nodiscard]] virtual Tracker* scope() const noexcept { return nullptr; }

  /// The calling thread's innermost level that satisfies `match`, or null.
  template <class Match>
  static Activity* find(Match match) {
    Activity* level = this_thread.top;
    while (level != nullptr && !match(*level)) level = level->below;
    return level;
  }
  static bool inside(const QueueCore& held) noexcept {
    return find([&](const Activity& level) { return level.queue == &held; }) != nullptr;
  }
  static QueueCore* current_queue() noexcept {
    const Activity* level = find([](const Activity& at) { return at.queue != nullptr; });
    return level != nullptr ? level->queue : nullptr;
  }

  QueueCore* queue;  ///< Only an exit changes it.
  const void* work;
  Activity* const below;
};

}  // namespace mainspring::detail
