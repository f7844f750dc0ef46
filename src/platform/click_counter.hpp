#pragma once

#include <cmath>

#include "mainspring/events/event.hpp"
#include "mainspring/events/geometry.hpp"

namespace mainspring::detail {

/// Finds double and triple clicks: presses of one button, close in time and place.
class ClickCounter {
 public:
  std::uint16_t count(MouseButton button, Point at, TimePoint time) noexcept {
    const bool again = clicks_ > 0 && clicks_ < 1000 && button == button_ &&
                       time - time_ <= std::chrono::milliseconds{400} &&
                       std::hypot(at.x - at_.x, at.y - at_.y) <= 5;
    button_ = button;
    at_ = at;
    time_ = time;
    if (!again) clicks_ = 0;
    return ++clicks_;
  }

 private:
  MouseButton button_{};
  Point at_;
  TimePoint time_;
  std::uint16_t clicks_ = 0;
};

}  // namespace mainspring::detail
