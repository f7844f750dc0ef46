#pragma once

#include <cstdint>
#include <optional>

#include "mainspring/core/time.hpp"

namespace mainspring::detail {

/// One refresh of the display. A clock leaves at zero what it does not know.
struct Refresh {
  TimePoint time{};
  Duration period{};
  std::uint64_t counter = 0;  ///< It grows by one with each refresh.
  std::uint64_t frame = 0;    ///< The frame that it showed. A window's presents count from 1.
  bool discarded = false;     ///< That frame was never shown, and `time` is no refresh.
};

/// The moments in the life of a frame that was presented.
struct PresentTimes {
  std::uint64_t frame = 0;
  TimePoint due{};      ///< When it should have started.
  TimePoint updated{};  ///< Its hooks were done.
  TimePoint drawn{};    ///< Its draws were done, also on the GPU if that was measured.
  TimePoint began{};    ///< The call that presents it began, and
  TimePoint returned{};
  std::optional<Duration> gpu_wait{};
};

/// What the pacer expects of the display.
struct Forecast {
  bool locked = false;  ///< Whether it knows when the display refreshes.
  Duration period{};    ///< As the system reports it, until then.
  TimePoint picture{};  ///< The refresh that will show the last presented frame.
};

/// Tells the pacer when a window's display refreshed. The thread that paces the window calls it.
class DisplayClock {
 public:
  /// What the pacer must allow for with this clock. The defaults suit one that reports each frame.
  struct Terms {
    /// How far its times may be off. A frame aims to be ready at least this early.
    Duration precision = std::chrono::microseconds{350};
    /// A frame that is late by less than this is taken to be on time, until the clock says more.
    Duration grace{};
    /// How many presented frames can wait for the display before a present blocks.
    std::int64_t queue_depth = 1;
    /// How long before its refresh a frame must be ready, for the clock to hear of a refresh.
    Duration lead_to_hear{};
    /// From then on it needs such a frame, or its knowledge will drift.
    TimePoint probe_at = never;
    /// Until then it can tell nothing, and a limiter has to hold the rate.
    TimePoint silent_until{};
  };

  virtual ~DisplayClock() = default;

  [[nodiscard]] virtual Terms terms(Duration period) const { return {.grace = period / 8}; }
  /// The display may have changed.
  virtual void restart() {}
  /// Returns how much of the present was work, and not a wait for the display. `before` does not
  /// count this frame yet.
  virtual Duration on_present(const PresentTimes& times, const Forecast& /*before*/) {
    return times.returned - times.began;
  }
  /// The oldest refresh that it has not told of, unless that showed a frame after `last_frame`.
  /// News may come late, and a refresh may be left out.
  virtual std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& now) = 0;
};

}  // namespace mainspring::detail
