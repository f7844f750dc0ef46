#pragma once

#include <algorithm>
#include <optional>

#include "mainspring/timing/cadence.hpp"

namespace mainspring::detail {

/// Decides which fixed steps a frame runs. Times count from the first frame.
class FixedStep {
 public:
  struct Due {
    std::uint64_t index;  ///< Of the steps that ran, so the simulation's time has no gaps.
    Duration ends;        ///< It takes the input that was stamped before this.
  };

  FixedStep(double rate, Duration most_catch_up)
      : cadence_(rate), most_steps_(std::max<std::int64_t>(1, cadence_.tick_at(most_catch_up))) {}

  /// The next step that has ended by `time`. Steps beyond the cap are given up.
  std::optional<Due> next(Duration time) noexcept {
    const std::int64_t ended = cadence_.tick_at(time);
    if (ended <= tick_) return std::nullopt;
    tick_ = std::max(tick_, ended - most_steps_) + 1;
    return Due{steps_++, cadence_.time_of(tick_)};
  }

  /// How far `time` is into the step that has not run yet, from 0 to 1.
  [[nodiscard]] double interpolation(Duration time) const noexcept {
    return std::clamp(to_seconds(time - cadence_.time_of(tick_)) * cadence_.rate(), 0.0, 1.0);
  }

  [[nodiscard]] const Cadence& cadence() const noexcept { return cadence_; }

 private:
  Cadence cadence_;
  std::int64_t most_steps_;
  std::int64_t tick_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace mainspring::detail
