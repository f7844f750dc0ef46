#include "core/os.hpp"

#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <thread>

namespace mainspring::os {

bool is_main_thread() noexcept { return gettid() == getpid(); }

void name_thread(const char* name) noexcept { prctl(PR_SET_NAME, name); }

unsigned usable_cores() noexcept {
  static const unsigned count = [] {
    cpu_set_t allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) != 0) {
      return std::max(1U, std::thread::hardware_concurrency());
    }
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }();
  return count;
}

void make_thread_background() noexcept {
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
}

void make_thread_punctual() noexcept {
  prctl(PR_SET_TIMERSLACK, 1UL);  // The default lets every timer fire 50 µs late.
}

void wait_on(std::atomic<std::uint32_t>& word, std::uint32_t expected,
             TimePoint deadline) noexcept {
  // The bitset form takes an absolute time on CLOCK_MONOTONIC, which is `Clock`.
  const auto nanoseconds = std::max(deadline.time_since_epoch(), Duration::zero()).count();
  const timespec until{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
          deadline == never ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void wake(const std::atomic<std::uint32_t>* word) noexcept {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

void release_free_memory() noexcept {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

WorkScope::WorkScope() noexcept = default;

WorkScope::~WorkScope() = default;

}  // namespace mainspring::os
