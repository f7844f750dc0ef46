#pragma once

#include <cstdint>
#include <optional>

#include "mainspring/core/time.hpp"
#include "mainspring/timing/statistics.hpp"

namespace mainspring::detail {

/// One refresh of the display. A clock leaves at zero what it does not know.
struct Refresh {
  TimePoint time{};
  Duration period{};
  std::int64_t periods = 0;  ///< Since the last refresh that the clock told of.
  std::uint64_t frame = 0;   ///< The frame that it showed. A window's presents count from 1.
  Duration resolution{};     ///< Of `time`.
};

/// The moments in the life of a frame that was presented.
struct PresentTimes {
  std::uint64_t frame = 0;
  TimePoint oldest_input = never;
  TimePoint due{};      ///< When it should have started.
  TimePoint updated{};  ///< Its hooks were done.
  TimePoint drawn{};    ///< Its draws were done, also on the GPU if that was measured.
  TimePoint began{};    ///< The call that presents it began.
  TimePoint returned{};
  std::optional<Duration> gpu_wait{};
};

/// What the pacer expects of the display.
struct Forecast {
  bool locked = false;  ///< Whether it knows when the display refreshes.
  Duration period{};    ///< As the system reports it, until then.
  Duration reported_period{};
  TimePoint picture{};  ///< The refresh that will show the last presented frame.
};

/// Tells the pacer when a window's display refreshed. The thread that paces the window calls it.
class DisplayClock {
 public:
  /// Which frames the clock can give the refresh of.
  enum class Tells : std::uint8_t {
    each_frame,
    probes,    ///< Only when frames run early, until the driver's queue is full.
    no_frame,  ///< It tells of refreshes alone, or of nothing.
  };

  struct Terms {
    ClockKind kind = ClockKind::none;
    Tells tells = Tells::each_frame;
    /// It changes when what the clock has told so far no longer holds.
    std::uint64_t epoch = 0;
    /// The most frames that may pass before the pacer checks its forecast.
    std::uint64_t longest_probe_gap = 1024;
    /// It tells of only some of the display's refreshes, and an eager frame may reach the others.
    bool skips_refreshes = false;
    /// With `no_frame`: so many frames may be waiting to be shown when the pacer locks.
    std::int64_t maybe_queued = 0;
  };

  virtual ~DisplayClock() = default;

  [[nodiscard]] virtual Terms terms() const = 0;
  /// Forgets what it has learnt of the driver, because that may have changed.
  virtual void restart() {}
  /// It will hear of no presents for a while, although they go on.
  virtual void rest() {}
  /// Returns how much of the present was work, and not a wait for the display. `before` does not
  /// count this frame yet.
  virtual Duration on_present(const PresentTimes& times, const Forecast& /*before*/) {
    return times.returned - times.began;
  }
  /// The oldest refresh that it has not told of, unless that showed a frame after `last_frame`.
  /// News may come late, and a refresh may be left out.
  virtual std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& now) = 0;
};

/// A system's vblank signal for the monitor that a window is on. It knows nothing of frames.
class Vblanks {
 public:
  /// It has a period, or a counter that grows by one with each vblank, or both.
  struct Vblank {
    TimePoint time{};
    Duration period{};
    std::uint64_t counter = 0;
  };

  virtual ~Vblanks() = default;

  [[nodiscard]] virtual ClockKind kind() const = 0;
  /// The newest vblank, if there was one since the last call. It never blocks. The thread that
  /// paces the window calls it once a frame, and a source that is not asked must come to rest.
  [[nodiscard]] virtual std::optional<Vblank> poll() = 0;
  /// It will not be asked for a while, although the window's frames go on.
  virtual void rest() {}
};

}  // namespace mainspring::detail
