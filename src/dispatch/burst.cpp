#include "mainspring/dispatch/detail/burst.hpp"

#include <atomic>
#include <utility>

#include "core/os.hpp"
#include "dispatch/alarms.hpp"
#include "dispatch/exit.hpp"

namespace mainspring::detail {
namespace {

constexpr long counted_at_once = 512;  // A thread reports only this often, so they share no line.
constexpr long smallest_burst = 8192;
constexpr Duration quiet_time = std::chrono::milliseconds{300};

// The counts are rough, and a race between two reports costs at most one release.
constinit thread_local long unreported = 0;
constinit std::atomic<long> living_count{0};
constinit std::atomic<long> peak_count{0};
constinit std::atomic<bool> release_scheduled{false};
constinit std::atomic<bool> grew_again{false};

void schedule_release() noexcept {
  grew_again = false;
  try {
    Alarms::instance().call_at(Clock::now() + quiet_time, [] {
      // A program that has such a burst in each frame will need the memory again at once.
      if (grew_again) return schedule_release();
      release_scheduled = false;
      os::release_free_memory();
    });
  } catch (const std::exception&) {
    release_scheduled = false;  // No thread or memory to do it with.
  }
}

void report_count() noexcept {
  const long now = living_count += std::exchange(unreported, 0);
  if (now > peak_count) {
    peak_count = now;
    if (now >= smallest_burst) grew_again = true;
  } else if (peak_count >= smallest_burst && now < peak_count / 2) {
    peak_count = now;
    if (!is_forked_child && !release_scheduled.exchange(true)) schedule_release();
  }
}

}  // namespace

BurstCounted::BurstCounted() noexcept {
  if (++unreported == counted_at_once) report_count();
}

BurstCounted::~BurstCounted() {
  if (--unreported == -counted_at_once) report_count();
}

}  // namespace mainspring::detail
