#include "core/os.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <string_view>
#include <thread>

namespace mainspring::os {
namespace {

/// At this much more niceness a thread gets a third of a core that another thread wants too.
constexpr int background_niceness = 3;

/// Linux keeps each of these for a thread, and 0 names the caller.
struct Scheduling {
  Scheduling() noexcept { sched_getparam(0, &parameters); }

  cpu_set_t cores{};
  bool cores_known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  int niceness = getpriority(PRIO_PROCESS, 0);
  int policy = sched_getscheduler(0);
  sched_param parameters{};
};

const Scheduling& at_start() noexcept {
  static const Scheduling scheduling;
  return scheduling;
}

// Static objects are made before main() can change anything.
[[maybe_unused]] const Scheduling& read_early = at_start();

}  // namespace

bool is_main_thread() noexcept { return gettid() == getpid(); }

void name_thread(const char* name) noexcept { prctl(PR_SET_NAME, name); }

unsigned usable_cores() noexcept {
  static const unsigned count = at_start().cores_known
                                    ? static_cast<unsigned>(CPU_COUNT(&at_start().cores))
                                    : std::max(1U, std::thread::hardware_concurrency());
  return count;
}

void reset_thread() noexcept {
  const Scheduling& first = at_start();
  if (first.cores_known) sched_setaffinity(0, sizeof first.cores, &first.cores);
  sched_setscheduler(0, first.policy, &first.parameters);
  setpriority(PRIO_PROCESS, 0, first.niceness);
}

bool is_thread_demoted() noexcept {
  const Scheduling now;
  return now.niceness > at_start().niceness ||
         (now.policy == SCHED_IDLE && at_start().policy != SCHED_IDLE);
}

void make_thread_background() noexcept {
  // A batch thread that wakes never takes the core from a running one.
  const sched_param none{};
  if (at_start().policy != SCHED_IDLE) sched_setscheduler(0, SCHED_BATCH, &none);
  setpriority(PRIO_PROCESS, 0, at_start().niceness + background_niceness);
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

ThreadProbe::ThreadProbe() noexcept {
  static thread_local const auto own = static_cast<std::uint32_t>(gettid());
  thread_ = own;
}

bool ThreadProbe::is_asleep() noexcept {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "/proc/self/task/%u/stat", thread_);
  const int file = open(text.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;  // A spare thread too many is better than a queue that never runs.
  const ssize_t size = read(file, text.data(), text.size());
  close(file);
  // The line begins "ID (NAME) STATE", and the name may hold any character.
  const std::string_view line{text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  const std::size_t name_end = line.rfind(')');
  return name_end == std::string_view::npos || !line.substr(name_end).starts_with(") R");
}

void release_free_memory() noexcept {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

WorkScope::WorkScope() noexcept = default;

WorkScope::~WorkScope() = default;

}  // namespace mainspring::os
