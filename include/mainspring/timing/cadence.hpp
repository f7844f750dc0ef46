#pragma once

#include <cstdint>

#include "mainspring/core/time.hpp"

namespace mainspring {

/// Ticks at a fixed rate. Each is worked out from its number, so no error builds up.
class Cadence {
 public:
  /// Throws `UsageError` unless the rate is from 0.001 to a million a second.
  explicit Cadence(double per_second);

  [[nodiscard]] double rate() const noexcept { return rate_; }
  [[nodiscard]] Duration period() const noexcept { return time_of(1); }

  /// Tick 0 is at time 0.
  [[nodiscard]] Duration time_of(std::int64_t tick) const noexcept;
  /// The last tick at or before `time`.
  [[nodiscard]] std::int64_t tick_at(Duration time) const noexcept;

 private:
  double rate_;
};

}  // namespace mainspring
