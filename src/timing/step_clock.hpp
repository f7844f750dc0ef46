#pragma once

#include <optional>

#include "mainspring/timing/cadence.hpp"

namespace mainspring::detail {

/// Decides which fixed steps a frame runs, and which input each takes. It never reads the time.
///
/// Each frame moves a position along the line of steps. The frame runs every step that begins
/// before that position, so the last may end after it, and the picture shows the position itself.
class StepClock {
 public:
  struct Frame {
    TimePoint now{};  ///< When it took its events.
    Duration time{};
    Duration period{};  ///< Of the frames, or zero if they have none.
    /// The rule of version 1 recordings: a step waits until it has ended, and the picture trails.
    bool steps_trail = false;
  };

  struct Due {
    std::uint64_t index;
    Duration time;  ///< Simulated time has no gaps, even where steps were given up.
    Duration delta;
    TimePoint input_until;  ///< It takes the input that was stamped before this.
  };

  StepClock(double rate, Duration catch_up) : cadence_(rate), catch_up_(catch_up) {}

  /// It applies from the next step on.
  void set_rate(double rate);
  /// Simulated seconds for each real one. At zero the steps stop at once.
  void set_speed(double speed) noexcept;
  [[nodiscard]] bool is_stopped() const noexcept { return speed_ == 0; }

  void begin_frame(const Frame& frame) noexcept;
  /// The frame's next step, if it has another.
  std::optional<Due> next() noexcept;

  /// Where the picture lies between the last two steps' results, from 0 to 1.
  [[nodiscard]] double interpolation() const noexcept;
  /// The simulated time of the picture.
  [[nodiscard]] Duration shown() const noexcept;
  /// The simulated time at a stamp, going by this frame's speed.
  [[nodiscard]] Duration time_of(TimePoint stamp) const noexcept;
  /// How many steps this frame has given up.
  [[nodiscard]] std::uint64_t skipped() const noexcept { return skipped_; }

 private:
  [[nodiscard]] Duration lock_phase(Duration passed, Duration usual) const noexcept;
  [[nodiscard]] std::int64_t ticks_due() const noexcept;
  [[nodiscard]] Duration slack() const noexcept;
  /// Where the last step ended, on the line and in simulated time.
  [[nodiscard]] Duration end() const noexcept { return base_ + cadence_.time_of(ticks_); }
  [[nodiscard]] Duration simulated() const noexcept {
    return simulated_base_ + cadence_.time_of(run_);
  }

  Cadence cadence_;
  const Duration catch_up_;
  double speed_ = 1;
  bool was_stopped_ = false;

  Frame frame_;
  double frame_speed_ = 1;
  std::optional<TimePoint> origin_;  // The stamp of frame time 0.
  TimePoint anchor_{};               // The stamp that the position stands for.
  Duration position_{};
  Duration ideal_{};  // Where the position would be with no lock on its phase.
  std::uint64_t skipped_ = 0;

  // The first four count from the last change of rate.
  Duration base_{};
  Duration simulated_base_{};
  std::int64_t ticks_ = 0;  // The steps that ran or were given up,
  std::int64_t run_ = 0;    // and those that ran.
  std::uint64_t index_ = 0;
  Duration last_length_ = cadence_.period();
};

}  // namespace mainspring::detail
