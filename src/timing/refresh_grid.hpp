#pragma once

#include <cstdint>

#include "timing/recent.hpp"

namespace mainspring::detail {

/// Learns a display's period and phase from the times of some of its refreshes.
class RefreshGrid {
 public:
  /// `adjacent` says that the refresh before this one was the last observed. `period` is
  /// zero unless the clock knows it, and then there is nothing to learn.
  void observe(TimePoint refresh, bool adjacent, Duration period) noexcept;
  void forget() noexcept;

  /// Whether it knows the grid. It forgets by itself when observations stop fitting.
  [[nodiscard]] bool locked() const noexcept { return locked_; }
  [[nodiscard]] Duration period() const noexcept { return period_; }
  [[nodiscard]] TimePoint last_observed() const noexcept { return observed_; }

  /// The first refresh at or after `time`, and the one nearest to it.
  [[nodiscard]] TimePoint next(TimePoint time) const noexcept;
  [[nodiscard]] TimePoint nearest(TimePoint time) const noexcept {
    return next(time - period_ / 2);
  }

 private:
  void learn(Duration interval) noexcept;
  void track(Duration interval, bool adjacent) noexcept;

  Recent<8> intervals_;
  bool locked_ = false;
  int doubt_ = 0;
  Duration period_{};
  TimePoint observed_{};
  TimePoint anchor_{};
};

}  // namespace mainspring::detail
