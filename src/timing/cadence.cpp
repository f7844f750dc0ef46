#include "mainspring/timing/cadence.hpp"

#include <fmt/format.h>

#include <cmath>

#include "mainspring/core/error.hpp"

namespace mainspring {

Cadence::Cadence(double per_second) : rate_(per_second) {
  if (!(per_second >= 1e-3 && per_second <= 1e6)) {
    throw UsageError(fmt::format(
        "A rate of {} a second is out of range. Use one from 0.001 to 1000000.", per_second));
  }
}

Duration Cadence::time_of(std::int64_t tick) const noexcept {
  // Whole seconds are split off exactly, so the rest is as precise after a year as at the start.
  const auto ticks = static_cast<double>(tick);
  const double seconds = std::floor(ticks / rate_);
  const double rest = std::fma(-seconds, rate_, ticks);
  return std::chrono::seconds{static_cast<std::int64_t>(seconds)} +
         Duration{std::llround(rest * 1e9 / rate_)};
}

std::int64_t Cadence::tick_at(Duration time) const noexcept {
  const std::int64_t nearest = std::llround(to_seconds(time) * rate_);
  return time_of(nearest) <= time ? nearest : nearest - 1;
}

}  // namespace mainspring
