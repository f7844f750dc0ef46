#pragma once

#include "mainspring/core/time.hpp"

namespace mainspring::detail {

/// Turns the jittery start times of frames into even ones. What it takes out of one delta it
/// feeds into later ones, so it is never more than a third of a period from real time.
class FrameClock {
 public:
  /// `real` counts from the first frame. `period` is the display's, or zero if frames have none.
  Duration advance(Duration real, Duration period) noexcept {
    const Duration elapsed = real - time_;
    if (elapsed <= Duration::zero()) return time_;
    const auto periods = period > Duration::zero() ? (elapsed + period / 2) / period : 0;
    const Duration error = elapsed - periods * period;
    const Duration size = std::chrono::abs(error);
    const bool jitter = periods > 0 && size > std::chrono::microseconds{1} && size < period / 3;
    return time_ += jitter ? periods * period + error / 32 : elapsed;
  }

 private:
  Duration time_{};
};

}  // namespace mainspring::detail
