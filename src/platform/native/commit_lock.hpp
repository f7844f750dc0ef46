#pragma once

#include <atomic>
#include <mutex>
#include <utility>

namespace mainspring::detail {

/// Keeps thread 0's commits of a Wayland surface out of another thread's swap. A swap is several
/// requests, and with explicit synchronisation a commit between them is a fatal protocol error.
/// Toolkits and libdecor commit when they change a window, and when they handle some events.
class CommitLock {
 public:
  /// It does nothing if the thread has the lock already.
  CommitLock() : outermost_(!held_) { resume(); }
  CommitLock(const CommitLock&) = delete;
  CommitLock& operator=(const CommitLock&) = delete;
  ~CommitLock() {
    if (outermost_) pause();
  }

  /// Lets go of it for a stretch that commits nothing and may be long. Returns whether it was held.
  static bool pause() noexcept {
    const bool held = std::exchange(held_, false);
    if (held) mutex_.unlock();
    return held;
  }
  static void resume() noexcept {
    if (std::exchange(held_, true)) return;
    ++waiting_;
    mutex_.lock();
    --waiting_;
  }
  [[nodiscard]] static bool is_awaited() noexcept { return waiting_ > 0; }

  class Pause {
   public:
    Pause() = default;
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() {
      if (was_held_) resume();
    }

   private:
    const bool was_held_ = pause();
  };

 private:
  static inline std::mutex mutex_;
  static inline constinit std::atomic<int> waiting_{0};
  static inline constinit thread_local bool held_ = false;
  const bool outermost_;
};

}  // namespace mainspring::detail
