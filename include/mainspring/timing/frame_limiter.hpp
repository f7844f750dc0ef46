#pragma once

#include <optional>

#include "mainspring/timing/cadence.hpp"

namespace mainspring {

namespace detail {
/// Hits a deadline by waking a little early and spinning. It learns how late this system wakes
/// a thread, and spins no longer than that calls for.
class PreciseWake {
 public:
  /// When to wake, for `deadline`.
  [[nodiscard]] TimePoint alarm_for(TimePoint deadline) const noexcept { return deadline - lead_; }
  /// Spins until `deadline`. `slept` says that a sleep until the alarm has just ended.
  void finish(TimePoint deadline, bool slept) noexcept;

 private:
  Duration lead_ = std::chrono::microseconds{60};
};
}  // namespace detail

/// Holds a loop to a rate, with no drift. A late frame does not move the later ones, and slots
/// that pass unused are skipped. For one thread. An `Application` has one built in.
class FrameLimiter {
 public:
  /// Throws `UsageError` unless the rate is from 0.001 to a million a second.
  explicit FrameLimiter(double frames_per_second) : cadence_(frames_per_second) {}

  /// Sleeps until the next slot and returns its time. The first call returns at once.
  TimePoint wait();

  /// For a loop that sleeps in its own way: the slot that is next at `now`, which may have begun,
  /// and the call that uses it up.
  [[nodiscard]] TimePoint next(TimePoint now) const noexcept;
  void take(TimePoint slot) noexcept;

  [[nodiscard]] const Cadence& cadence() const noexcept { return cadence_; }

 private:
  Cadence cadence_;
  std::optional<TimePoint> origin_;
  std::int64_t taken_ = 0;
  detail::PreciseWake wake_;
};

}  // namespace mainspring
