#pragma once

#include <algorithm>
#include <array>

#include "mainspring/core/time.hpp"

namespace mainspring::detail {

/// Notices when pacing misses refreshes that the usual loop would not, and then calls a rest from
/// it. Each rest that follows soon on another is longer.
class SafetyNet {
 public:
  /// Returns whether that miss was one too many.
  bool missed(TimePoint now) noexcept {
    std::shift_left(misses_.begin(), misses_.end(), 1);
    misses_.back() = now;
    return misses_.front() != TimePoint{} && now - misses_.front() < std::chrono::seconds{1};
  }

  void rest(TimePoint now) noexcept {
    const bool relapse = now - until_ < std::chrono::minutes{1};
    length_ = std::clamp<Duration>(relapse ? 4 * length_ : Duration{}, std::chrono::seconds{2},
                                   std::chrono::minutes{10});
    until_ = now + length_;
    misses_ = {};
  }
  void end_rest(TimePoint now) noexcept { until_ = std::min(until_, now); }
  [[nodiscard]] bool is_resting(TimePoint now) const noexcept { return now < until_; }

 private:
  std::array<TimePoint, 6> misses_{};
  TimePoint until_{};
  Duration length_{};
};

}  // namespace mainspring::detail
