#include "timing/frame_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mainspring::detail {
namespace {

/// Systems report whole numbers, and may cut 59.94 Hz to 59. Such rates are 1000/1001 of the next.
double exact_rate(double reported) {
  const double next = reported + 1;
  return std::fmod(next, 24) == 0 || std::fmod(next, 30) == 0 ? next / 1.001 : reported;
}

}  // namespace

FramePlan FrameSchedule::next(const Conditions& conditions, TimePoint now) {
  constexpr double hidden_rate = 30;
  const double reported = exact_rate(conditions.refresh_rate);
  const double wanted = conditions.frame_rate.value_or(conditions.vsync ? reported : 0);
  pacer_.follow({.clock = conditions.vsync ? conditions.clock : nullptr,
                 .reported_period = Duration{static_cast<Duration::rep>(1e9 / reported)},
                 .monitor = conditions.monitor,
                 .just_in_time = conditions.just_in_time});
  const Duration period = pacer_.forecast().period;
  const bool below_display = conditions.frame_rate > 0.0 && wanted != conditions.refresh_rate &&
                             wanted * to_seconds(period) < 0.995;
  pacer_rules_ = conditions.vsync && conditions.main_visible && !below_display;
  gl_was_behind_ = conditions.gl_is_behind;

  const bool new_rate = std::exchange(frame_rate_, conditions.frame_rate) != conditions.frame_rate;
  if (!conditions.main_visible || conditions.on_demand || new_rate) misses_.pause();
  if (!conditions.any_visible) {
    return limit_to(wanted > 0 ? std::min(wanted, hidden_rate) : hidden_rate, now);
  }
  FramePlan plan = pacer_rules_ ? pacer_.plan(now) : FramePlan{.kind = FramePlan::Kind::limited};
  if (plan.kind == FramePlan::Kind::limited) {
    if (wanted > 0) return limit_to(wanted, now);
    plan = {};
  }
  // A frame that overlaps the last waits longer for its picture, so it does so only if it must.
  const bool has_time = plan.period != Duration::zero() && pacer_.has_time();
  gl_was_behind_ = conditions.gl_is_behind || (conditions.gl_is_busy && has_time);
  if (plan.start == TimePoint{} && gl_was_behind_) {
    plan.waits_for_gl = true;
    plan.start = stop_waiting_for_gl(period, plan.period != Duration::zero());
  }
  return plan;
}

FramePlan FrameSchedule::limit_to(double rate, TimePoint now) {
  if (!limiter_ || limiter_->cadence().rate() != rate) {
    limiter_.emplace(rate);
    if (last_start_ != TimePoint{}) limiter_->take(last_start_);
  }
  const TimePoint slot = limiter_->next(now);
  return {.kind = FramePlan::Kind::limited,
          .start = slot,
          .even = slot,
          .period = limiter_->cadence().period()};
}

// In `split`, an eager frame waits until the GL thread has begun the last one, so that updates do
// not outrun drawing. This is when it stops waiting, so that they go on if that thread is blocked.
TimePoint FrameSchedule::stop_waiting_for_gl(Duration period, bool vsync) const {
  const Duration usual =
      vsync || gl_time_ == Duration::zero() ? period : std::min(gl_time_, period);
  return last_start_ + (overtook_gl_ ? usual : usual * 3 / 2);
}

TimePoint FrameSchedule::began(const FramePlan& plan, TimePoint now) {
  last_start_ = now;
  overtook_gl_ = gl_was_behind_;
  if (plan.kind == FramePlan::Kind::limited) {
    limiter_->take(plan.start);
  } else if (pacer_rules_) {
    pacer_.began(plan);
  }
  // An earlier guess may have been too late, but time must not run backwards.
  return expected_ = std::max(
             {pacer_.picture_of(plan, now), now, expected_ + plan.period / 2 + Duration{1}});
}

Duration FrameSchedule::advance_time(const FramePlan& plan, TimePoint now) {
  const TimePoint even = plan.even != TimePoint{} ? plan.even : now;
  first_frame_ = first_frame_.value_or(even);
  // The pictures of a slower program need not fall on refreshes at all.
  const bool on_a_refresh = plan.target != TimePoint{} && pacer_.has_time();
  return clock_.advance(even - *first_frame_, plan.period, on_a_refresh ? expected_ : TimePoint{});
}

std::uint64_t FrameSchedule::presented(const FramePlan& plan, const PresentTimes& times,
                                       Duration drawing, bool newer_begun) {
  gl_time_ = drawing + times.returned - times.drawn;
  const Forecast forecast = pacer_.presented(plan, times, newer_begun);
  return misses_.count(plan, times, forecast);
}

std::optional<TimePoint> FrameAlarm::poll(TimePoint start, TimePoint now) {
  free_since_ = start == never ? never : std::min(free_since_, now);
  const TimePoint alarm = start == never ? never : wake_.alarm_for(start);
  const TimePoint slept_until = std::exchange(time_, now < alarm ? alarm : never);
  if (now < alarm) return std::nullopt;
  wake_.finish(start, slept_until == alarm);
  if (start == TimePoint{}) {
    free_since_ = never;
    return now;
  }
  // If the plan moved forward during the sleep, that is no lateness of this frame's.
  return std::max(
      {start, std::exchange(free_since_, never), slept_until <= now ? slept_until : start});
}

}  // namespace mainspring::detail
