#pragma once

#include <algorithm>
#include <utility>

#include "mainspring/core/time.hpp"

namespace mainspring::detail {

/// Turns the jittery start times of frames into times that are as even as their pictures. What it
/// takes out of one delta it feeds into later ones, so it stays within two periods of real time.
class FrameClock {
 public:
  /// `real` counts from the first frame. `period` is the display's, or zero if frames have none.
  /// `refresh` is the one that will show the frame, if that is known.
  Duration advance(Duration real, Duration period, TimePoint refresh = {}) noexcept {
    const TimePoint before = std::exchange(refresh_, refresh);
    const Duration elapsed = real - time_;
    if (period <= Duration::zero()) return time_ = std::max(time_, real);

    // A change of the lead moves a frame's start, and not its picture.
    const bool counted = refresh != TimePoint{} && before != TimePoint{};
    const auto periods = ((counted ? refresh - before : elapsed) + period / 2) / period;
    const Duration error = elapsed - periods * period;
    const Duration size = std::chrono::abs(error);
    if (periods <= 0 || size <= std::chrono::microseconds{1} ||
        size >= (counted ? 2 * period : period / 3)) {
      return time_ = std::max(time_, real);
    }
    return time_ += periods * period + std::clamp(error / 32, -period / 100, period / 100);
  }

 private:
  Duration time_{};
  TimePoint refresh_{};
};

}  // namespace mainspring::detail
