#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "mainspring/core/time.hpp"

namespace mainspring::detail {

inline constexpr std::size_t cache_line = 64;

/// Tells the core that this thread is spinning, `times` over.
void relax(unsigned times = 1) noexcept;

/// Claims memory that another core read last. Otherwise the next lock waits for our write to do so.
inline void prefetch_to_write([[maybe_unused]] const void* memory) noexcept {
#if defined(__GNUC__) && defined(__x86_64__)
  __asm__("prefetchw (%0)" : : "r"(memory));  // The builtin gives this only for a chosen processor.
#elif defined(__GNUC__)
  __builtin_prefetch(memory, 1);
#endif
}

/// A lock for sections of a few instructions. A waiter soon sleeps, so a holder that was
/// preempted gets its core back. A background thread then lets that waiter go first.
class SpinLock {
 public:
  void lock() noexcept {
    // Acquire pairs with the release in unlock(). The load is a hint.
    const bool taken = !locked_.exchange(true, std::memory_order_acquire);
    if (!taken || sleepers_.load(std::memory_order_relaxed) > 0) [[unlikely]] {
      lock_contended(taken);
    }
  }
  void unlock() noexcept { locked_.store(false, std::memory_order_release); }

 private:
  void lock_contended(bool taken) noexcept;

  std::atomic<bool> locked_{false};
  std::atomic<std::uint16_t> sleepers_{0};  // Those that are not background threads.
};

/// A flag that one thread sleeps on. The sleeper may destroy it as soon as it sees it set.
class Signal {
 public:
  /// Any thread, and signal handlers.
  void set() noexcept;
  [[nodiscard]] bool is_set() const noexcept { return state_ == raised; }

  /// Returns whether it was set by the deadline. It stays set.
  bool wait_until(TimePoint deadline = never) noexcept;
  void reset() noexcept { state_ = clear; }

 private:
  enum State : std::uint32_t { clear, raised, sleeping };
  std::atomic<std::uint32_t> state_{clear};
};

}  // namespace mainspring::detail
