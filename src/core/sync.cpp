#include "mainspring/core/detail/sync.hpp"

#include <thread>

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#endif

#include "core/os.hpp"
#include "core/threads.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

void relax(unsigned times) noexcept {
  for (; times > 0; --times) {
#if defined(__x86_64__) || defined(_M_X64)
    _mm_pause();
#elif defined(__aarch64__)
    __asm__ __volatile__("isb");
#else
    std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
  }
}

void SpinLock::lock_contended(bool taken) noexcept {
  // A background thread that takes the lock over and over is likely to hold it whenever it loses
  // its core, and a frame would wait for it each time.
  const bool yields = is_background_thread();
  const auto take = [&] {
    // The load is a hint. The exchange pairs with the release in unlock().
    return !(yields && sleepers_ > 0) && !locked_.load(std::memory_order_relaxed) &&
           !locked_.exchange(true, std::memory_order_acquire);
  };
  if (taken && !yields) return;
  if (taken) unlock();
  // Backing off lets the holder keep the cache line for a run of sections.
  for (unsigned pause = 4; pause < 512; pause *= 2) {
    relax(pause);
    if (take()) return;
  }
  if (!yields) ++sleepers_;
  do {
    std::this_thread::sleep_for(20us);
  } while (!take());
  if (!yields) --sleepers_;
}

void Signal::set() noexcept {
  auto* const word = &state_;
  if (word->exchange(raised) == sleeping) os::wake(word);
}

bool Signal::wait_until(TimePoint deadline) noexcept {
  for (;;) {
    std::uint32_t seen = clear;
    if (!state_.compare_exchange_strong(seen, sleeping) && seen == raised) return true;
    if (deadline != never && Clock::now() >= deadline) {
      seen = sleeping;
      return !state_.compare_exchange_strong(seen, clear);
    }
    os::wait_on(state_, sleeping, deadline);
  }
}

}  // namespace mainspring::detail
