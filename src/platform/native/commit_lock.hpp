#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace mainspring::detail {

/// Keeps thread 0's commits of a Wayland surface out of another thread's swap. A swap is several
/// requests, and with explicit synchronisation a commit between them is a fatal protocol error.
/// Toolkits and libdecor commit when they change a window, and when they handle some events.
///
/// Those requests follow each other within microseconds. So a holder that takes very long is
/// blocked in something else, perhaps in a wait for the other thread, and that thread goes on
/// without it.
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
    if (!held) return false;
    const std::lock_guard lock{mutex_};
    taken_ = stuck_ = false;
    freed_.notify_all();
    return true;
  }
  static void resume() noexcept {
    if (held_) return;
    ++waiting_;
    std::unique_lock lock{mutex_};
    if (!freed_.wait_for(lock, patience, [] { return !taken_ || stuck_; })) stuck_ = true;
    held_ = !std::exchange(taken_, true);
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
  static constexpr std::chrono::milliseconds patience{500};

  static inline std::mutex mutex_;  // Guards the three below.
  static inline std::condition_variable freed_;
  static inline bool taken_ = false;
  static inline bool stuck_ = false;
  static inline constinit std::atomic<int> waiting_{0};
  static inline constinit thread_local bool held_ = false;
  const bool outermost_;
};

}  // namespace mainspring::detail
