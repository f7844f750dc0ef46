#pragma once

#include <chrono>

namespace mainspring {

/// Every stamp and deadline in the library is on this clock, in whole nanoseconds.
using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::time_point<Clock, Duration>;

/// The deadline of a wait that has none.
inline constexpr TimePoint never{(Duration::max)()};

/// For physics and shaders. Keep sums in `Duration`, where they stay exact.
[[nodiscard]] constexpr double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

/// `from + delay`, or `never` if that would overflow.
[[nodiscard]] constexpr TimePoint deadline_after(TimePoint from, Duration delay) {
  return delay > Duration::zero() && from > never - delay ? never : from + delay;
}

}  // namespace mainspring
