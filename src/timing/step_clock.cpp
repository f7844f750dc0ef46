#include "timing/step_clock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mainspring::detail {
namespace {

/// About 146 years. The line ends there, so that sums fit.
constexpr Duration farthest{Duration::rep{1} << 62};

double count_of(Duration time) { return static_cast<double>(time.count()); }

/// It is exact for a factor of 1.
Duration scaled(Duration time, double factor) {
  const double most = count_of(farthest) / 2;
  return time + Duration{std::llround(std::clamp(count_of(time) * (factor - 1), -most, most))};
}

}  // namespace

void StepClock::set_rate(double rate) {
  if (rate == cadence_.rate()) return;
  base_ = end();
  simulated_base_ = simulated();
  ticks_ = run_ = 0;
  cadence_ = Cadence{rate};
}

void StepClock::set_speed(double speed) noexcept {
  speed_ = speed;
  was_stopped_ = was_stopped_ || is_stopped();
}

void StepClock::begin_frame(const Frame& frame) noexcept {
  Duration delta = std::max(frame.time - std::exchange(frame_, frame).time, Duration{});
  // A program that draws on demand may have been paused for most of this delta.
  if (std::exchange(was_stopped_, is_stopped())) {
    delta = std::min(delta, frame.period > Duration{} ? frame.period : cadence_.period());
  }
  origin_ = origin_.value_or(frame.now - frame.time);
  anchor_ = frame.steps_trail ? *origin_ + frame.time : frame.now;
  frame_speed_ = speed_;
  skipped_ = 0;

  const Duration passed = std::min(scaled(delta, speed_), farthest - ideal_);
  ideal_ += passed;
  position_ += frame.steps_trail ? passed : lock_phase(passed, scaled(frame.period, speed_));
}

// Where a frame is a whole number of steps, or a step a whole number of frames, the position keeps
// to a grid on which steps end with frames. It glides onto that grid too slowly to be seen. Rates
// that only nearly match drift apart, so it then glides on by one cell from time to time.
Duration StepClock::lock_phase(Duration passed, Duration usual) const noexcept {
  constexpr double most_jitter = 0.0105;
  constexpr double most_mismatch = 0.005;
  constexpr double glide = 0.015;
  constexpr double most_drift = 1.5;  // In cells.
  constexpr double most_ratio = 32;
  if (usual <= Duration{}) return passed;
  const Duration even = (passed + usual / 2) / usual * usual;
  const double steps = to_seconds(usual) * cadence_.rate();
  const double parts = std::max(1.0, std::round(1 / steps));
  const double cells = std::round(steps * parts);
  if (std::chrono::abs(passed - even) > scaled(usual, most_jitter) ||
      std::max(parts, cells) > most_ratio ||
      std::abs(steps * parts - cells) > cells * most_mismatch) {
    return passed;
  }

  const double cell = 1e9 / (cadence_.rate() * parts);
  const Duration least = scaled(even, 1 - glide);
  const double ideal = count_of(ideal_ - base_) / cell;
  const double goal = std::clamp(std::ceil(count_of(position_ + least - slack() - base_) / cell),
                                 std::ceil(ideal - most_drift), std::floor(ideal + most_drift));
  return std::clamp(base_ + Duration{std::llround(goal * cell)} - position_, least,
                    scaled(even, 1 + glide));
}

/// A position this little past the end of a step is that end, but for rounding.
Duration StepClock::slack() const noexcept {
  return std::min<Duration>(std::chrono::microseconds{1}, cadence_.period() / 500);
}

std::int64_t StepClock::ticks_due() const noexcept {
  if (!frame_.steps_trail) return cadence_.tick_at(position_ - slack() - base_) + 1;
  const Duration early = std::max(anchor_ - frame_.now, Duration{});
  return cadence_.tick_at(position_ - scaled(early, frame_speed_) - base_);
}

std::optional<StepClock::Due> StepClock::next() noexcept {
  const std::int64_t due = ticks_due();
  if (due <= ticks_) return std::nullopt;
  if (is_stopped() || frame_speed_ == 0) {  // The picture stays with the last step that ran.
    ideal_ -= position_ - end();
    position_ = end();
    return std::nullopt;
  }

  const std::int64_t most =
      cadence_.tick_at(scaled(std::min(catch_up_, farthest / 2), std::max(frame_speed_, 1.0)));
  const std::int64_t lost =
      std::max<std::int64_t>(0, due - ticks_ - std::max<std::int64_t>(1, most));
  skipped_ += static_cast<std::uint64_t>(lost);
  ticks_ += lost + 1;
  last_length_ = cadence_.period();

  const bool takes_all = ticks_ == due && !frame_.steps_trail;
  const Due step{index_++, simulated(), cadence_.period(),
                 takes_all ? never : anchor_ - scaled(position_ - end(), 1 / frame_speed_)};
  ++run_;
  return step;
}

double StepClock::interpolation() const noexcept {
  const Duration past_end = position_ - end();
  if (frame_.steps_trail) return std::clamp(to_seconds(past_end) * cadence_.rate(), 0.0, 1.0);
  return past_end > -slack() ? 1 : std::max(0.0, 1 + count_of(past_end) / count_of(last_length_));
}

Duration StepClock::shown() const noexcept {
  return std::max(simulated() - scaled(last_length_, 1 - interpolation()), Duration{});
}

Duration StepClock::time_of(TimePoint stamp) const noexcept {
  return simulated() + (position_ - end()) - scaled(anchor_ - stamp, frame_speed_);
}

}  // namespace mainspring::detail
