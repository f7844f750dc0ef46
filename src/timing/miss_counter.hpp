#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "timing/pacer.hpp"

namespace mainspring::detail {

/// Counts the refreshes, or slots of the limiter, that pass with no new picture.
class MissCounter {
 public:
  /// No picture is wanted for now.
  void pause() noexcept { paused_ = true; }

  /// `forecast` is for the frame ahead of the one that was just presented.
  std::uint64_t count(const FramePlan& plan, const PresentTimes& times,
                      const Forecast& forecast) noexcept {
    const bool limited = plan.kind == FramePlan::Kind::limited;
    const bool comparable = std::exchange(was_limited_, limited) == limited;
    std::optional<TimePoint> picture;
    const bool paused = std::exchange(paused_, false);
    if (!paused && (limited || forecast.locked)) picture = limited ? plan.start : forecast.picture;
    const auto before = std::exchange(last_picture_, picture);
    const Duration period = limited ? plan.period : forecast.period;
    if (picture && before && comparable) {
      return static_cast<std::uint64_t>(
          std::max<std::int64_t>(0, (*picture - *before - period / 2) / period));
    }
    if (paused || picture || plan.period == Duration{}) return 0;
    // A program that is too slow may never show where the refreshes lie.
    overrun_ += std::max(times.drawn - times.due - period, Duration{});
    return static_cast<std::uint64_t>(std::exchange(overrun_, overrun_ % period) / period);
  }

 private:
  std::optional<TimePoint> last_picture_;
  Duration overrun_{};
  bool was_limited_ = false;
  bool paused_ = false;
};

}  // namespace mainspring::detail
