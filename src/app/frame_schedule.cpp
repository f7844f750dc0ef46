#include "app/frame_schedule.hpp"

#include <utility>

namespace mainspring::detail {
namespace {

constexpr double hidden_rate = 30;

}  // namespace

FrameSchedule::Next FrameSchedule::next(const Conditions& now_holds, TimePoint now) {
  const double wanted = options_.frame_rate.value_or(now_holds.vsync ? now_holds.refresh_rate : 0);
  const Duration nominal{static_cast<Duration::rep>(1e9 / now_holds.refresh_rate)};
  const bool synced = now_holds.vsync && now_holds.main_visible;
  pacer_.use({.source = now_holds.vsync ? now_holds.source : RefreshSource::none,
              .nominal_period = nominal,
              .just_in_time = options_.just_in_time,
              // A step cannot run before its input has come, so neither can its frame.
              .may_run_early = !now_holds.uses_steps});
  const bool below_display =
      options_.frame_rate > 0.0 && wanted * to_seconds(pacer_.period()) < 0.98;
  pacer_rules_ = synced && !below_display;
  gl_was_behind_ = now_holds.gl_is_behind;

  if (!now_holds.any_visible) {
    last_picture_.reset();
    return limit_to(wanted > 0 ? std::min(wanted, hidden_rate) : hidden_rate, now);
  }
  Next next{pacer_rules_ ? pacer_.plan(now) : FramePlan{.kind = FramePlan::Kind::limited},
            pacer_.period()};
  if (next.plan.kind == FramePlan::Kind::limited) {
    if (wanted > 0) return limit_to(wanted, now);
    next = {};
  }
  if (next.plan.kind == FramePlan::Kind::eager && now_holds.gl_is_behind) {
    next.plan.start = patience_ends(pacer_.period(), next.period != Duration::zero());
  }
  return next;
}

FrameSchedule::Next FrameSchedule::limit_to(double rate, TimePoint now) {
  if (!limiter_ || limiter_->cadence().rate() != rate) {
    limiter_.emplace(rate);
    if (last_start_ != TimePoint{}) limiter_->take(last_start_);
  }
  const TimePoint slot = limiter_->next(now);
  return {{.kind = FramePlan::Kind::limited, .start = slot, .even = slot},
          limiter_->cadence().period()};
}

// An eager frame waits for the GL thread, which is what holds it to that thread's rate. If that
// thread is blocked, frames go on at about the rate that they had.
TimePoint FrameSchedule::patience_ends(Duration period, bool vsync) const {
  const Duration usual =
      vsync || gl_time_ == Duration::zero() ? period : std::min(gl_time_, period);
  return last_start_ + (overtook_gl_ ? usual : usual * 3 / 2);
}

void FrameSchedule::began(const Next& next, TimePoint now) {
  last_start_ = now;
  overtook_gl_ = gl_was_behind_;
  if (next.plan.kind == FramePlan::Kind::limited) {
    limiter_->take(next.plan.start);
  } else if (pacer_rules_) {
    pacer_.began(next.plan, now);
  }
}

std::uint64_t FrameSchedule::swapped(const SwapReport& report, bool newer_begun) {
  shown(report.previous);
  const FramePlan& plan = report.frame.plan;
  const bool limited = plan.kind == FramePlan::Kind::limited;
  const auto picture = limited ? plan.start : pacer_.last_refresh();
  const Duration period = limited ? limiter_->cadence().period() : pacer_.period();
  const bool was_limited = std::exchange(last_kind_, plan.kind) == FramePlan::Kind::limited;
  const auto before = std::exchange(last_picture_, picture);

  swaps_ = report.swap;
  gl_time_ = report.drawing + report.times.returned - report.times.drawn;
  if (pacer_rules_) {
    SwapTimes times = report.times;
    times.newer_begun = newer_begun;
    pacer_.swapped(times);
  }

  if (options_.on_demand || !picture || !before || limited != was_limited) return 0;
  return static_cast<std::uint64_t>(
      std::max<std::int64_t>(0, (*picture - *before - period / 2) / period));
}

void FrameSchedule::shown(WindowAccess::Shown shown) {
  if (shown.swap != swaps_ || std::exchange(shown_swap_, shown.swap) == shown.swap) return;
  if (pacer_rules_) pacer_.shown(shown.time);
}

}  // namespace mainspring::detail
