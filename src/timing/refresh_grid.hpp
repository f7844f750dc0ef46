#pragma once

#include <cstdint>
#include <utility>

#include "mainspring/core/time.hpp"

namespace mainspring::detail {

/// Learns a display's period and phase from the times of some of its refreshes.
class RefreshGrid {
 public:
  struct Sighting {
    TimePoint time{};
    /// How many periods after the last sighting, or 0 if that is unknown.
    std::int64_t periods = 0;
    /// As the clock states it, or zero. It is believed while the times agree with it.
    Duration stated_period{};
    Duration resolution{};  ///< Of `time`.
    /// It showed a late frame, which a display with variable refresh does at once.
    bool may_have_moved = false;
    /// A frame since the last sighting may have been a little late, so the interval is not
    /// measured.
    bool unsteady = false;
  };

  /// Returns whether it fits what was seen before.
  bool observe(const Sighting& sighting) noexcept;
  void forget() noexcept;

  /// Whether it knows the grid. It forgets by itself when sightings stop fitting.
  [[nodiscard]] bool locked() const noexcept { return locked_; }
  [[nodiscard]] Duration period() const noexcept { return period_; }
  /// Whether it has measured an interval, so that `period` is at least roughly right.
  [[nodiscard]] bool has_period() const noexcept { return earlier_.periods + recent_.periods > 0; }
  [[nodiscard]] bool has_stated_period() const noexcept { return period_ == stated_; }
  /// How much later than its refresh a sighting may be, by jitter alone.
  [[nodiscard]] Duration tolerance() const noexcept;
  /// Whether the phase has jumped since the last call, with no late frame to explain it.
  [[nodiscard]] bool take_jump() noexcept { return std::exchange(jumped_, false); }
  [[nodiscard]] TimePoint last_sighting() const noexcept { return seen_; }

  /// The first refresh at or after `time`, and the one nearest to it.
  [[nodiscard]] TimePoint next(TimePoint time) const noexcept;
  [[nodiscard]] TimePoint nearest(TimePoint time) const noexcept {
    return next(time - period_ / 2);
  }

 private:
  /// Intervals, added up. The jitter of all but the first and the last sighting cancels.
  struct Span {
    Duration time{};
    std::int64_t periods = 0;
    Span operator+(const Span& other) const { return {time + other.time, periods + other.periods}; }
  };

  void learn(Span interval) noexcept;
  bool track(Duration interval, const Sighting& sighting) noexcept;
  void follow_phase(std::int64_t periods, bool may_have_moved) noexcept;
  void measure(Span interval) noexcept;

  bool locked_ = false;
  bool jumped_ = false;
  int doubt_ = 0;
  Span earlier_, recent_;
  Duration period_{};
  Duration stated_{};
  Duration jitter_{};  // The mean error of an interval.
  TimePoint seen_{};
  TimePoint anchor_{};
  Duration last_lateness_{};
};

}  // namespace mainspring::detail
