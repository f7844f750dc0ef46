#pragma once

#include <utility>

#include "timing/recent.hpp"

namespace mainspring::detail {

/// Predicts how long a frame takes, from its planned start until it is handed to the display.
class CostModel {
 public:
  /// `busy` is how long it kept the loop from starting the next frame.
  void add(Duration cost, Duration busy, Duration period) noexcept {
    latest_.add(cost);
    block_worst_ = std::max(block_worst_, cost + backlog_);
    // Frames that take longer than a period delay the next ones, and the lead has to cover that.
    const bool overloaded = latest_.from_top(1) > period;
    backlog_ =
        overloaded ? std::clamp(backlog_ + busy - period, Duration{}, 4 * period) : Duration{};
    if (++count_ % block == 0) {
      blocks_.add(std::exchange(block_worst_, {}));
      long_run_ = blocks_.from_top(blocks_.size() < 64 ? 1 : 2);
    }
    typical_ = latest_.median();
    // One slow frame is a spike. Two among the latest may be a new load, and count at once.
    bound_ = std::max(long_run_, latest_.from_top(1) + backlog_);
  }

  /// Keeps only the latest frames. A program's first ones are slow, and say nothing of the rest.
  void forget_old() noexcept {
    blocks_.clear();
    block_worst_ = long_run_ = {};
  }

  [[nodiscard]] Duration typical() const noexcept { return typical_; }
  /// What all but about one frame in 400 stay within.
  [[nodiscard]] Duration bound() const noexcept { return bound_; }

 private:
  // Slow frames come in runs, and a run should count once. So the long view keeps only the worst
  // of each block.
  static constexpr std::size_t block = 8;

  Recent<block> latest_;
  Recent<96> blocks_;
  std::size_t count_ = 0;
  Duration block_worst_{}, long_run_{}, typical_{}, bound_{};
  Duration backlog_{};
};

}  // namespace mainspring::detail
