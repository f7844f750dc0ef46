#pragma once

#include <algorithm>

#include "core/os.hpp"
#include "mainspring/core/detail/sync.hpp"

namespace mainspring::detail {

/// About what a sleep and a wake-up cost, and so the most that a spin can save.
inline constexpr Duration spin_limit = std::chrono::microseconds{30};

/// A thread whose last wait was longer than this is lightly loaded, and sleeps without spinning.
inline constexpr Duration short_wait = std::chrono::microseconds{150};

/// Spins until `ready()` or the deadline, and returns which. One core has nothing to spin for.
template <class Ready>
bool spin_until(TimePoint deadline, Ready ready, unsigned pause = 1) {
  if (os::usable_cores() == 1) return ready();
  do {
    for (int look = 0; look < 4; ++look) {
      if (ready()) return true;
      relax(pause);
    }
  } while (Clock::now() < deadline);
  return false;
}

/// The time that a queue may keep its thread. It reads the clock only every few jobs.
class Slice {
 public:
  static constexpr Duration usual = std::chrono::microseconds{200};

  /// Counts from the first call of `over`, which spares a queue with a single job the clock.
  Slice() = default;
  /// A frame may be due at `end`, so it looks more often.
  explicit Slice(TimePoint end) : end_(end), longest_stride_(end == never ? 1024 : 4) {}

  /// Call it between two jobs.
  bool over() {
    if (--countdown_ > 0) return false;
    countdown_ = stride_;
    stride_ = std::min(stride_ * 2, longest_stride_);
    const TimePoint now = Clock::now();
    if (end_ == TimePoint{}) end_ = now + usual;
    return now >= end_;
  }

 private:
  TimePoint end_{};
  unsigned longest_stride_ = 16;
  unsigned countdown_ = 1;
  unsigned stride_ = 1;
};

/// Spaces a consumer's looks at a queue that another thread is filling. Without it the two would
/// trade a cache line for every job.
class Batching {
 public:
  /// Call it before each look, with the number of jobs that the last one brought.
  void pause_after(unsigned jobs, bool own_post) {
    if (++looks_ > 2 && jobs < 64 && !own_post) spin_until(Clock::now() + pause, never_ready);
  }

 private:
  static constexpr Duration pause = std::chrono::microseconds{2};
  static bool never_ready() { return false; }

  unsigned looks_ = 0;
};

}  // namespace mainspring::detail
