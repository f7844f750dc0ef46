#include "timing/pacer.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {

using namespace std::chrono_literals;

void Pacer::follow(const Display& display) noexcept {
  const Display before = std::exchange(display_, display);
  if (display.clock == nullptr) return grid_.forget();
  if (display.clock != before.clock || display.nominal_period != before.nominal_period) {
    grid_.forget();
    display.clock->restart();
  }
  listen();
}

Duration Pacer::lead() const noexcept {
  const DisplayClock::Terms clock = terms();
  const Duration period = grid_.period();
  Duration lead = costs_.knows() ? costs_.bound() + clock.precision + margin_ : period;
  if (!display_.may_run_early) lead = std::max(lead, costs_.typical() + clock.lead_to_hear);
  return std::min(lead, (clock.queue_depth + 1) * period);
}

FramePlan Pacer::plan(TimePoint now) const noexcept {
  if (display_.clock == nullptr || now < terms().silent_until)
    return {.kind = FramePlan::Kind::limited};
  const Duration period = forecast().period;
  if (!grid_.locked()) return {.kind = FramePlan::Kind::eager, .period = period};

  FramePlan plan{.kind = FramePlan::Kind::timed, .target = next_target_, .period = period};
  plan.even = plan.start = plan.target - lead();
  if (plan.target < now) {  // After a pause or an overrun. There is nothing to wait for.
    plan.target = grid_.next(now + costs_.typical());
    plan.even = now;
  }
  if (news_by_ > now) plan.replan = news_by_;
  if (!display_.just_in_time) plan.even = now;
  if (now > terms().probe_at || !display_.just_in_time) {
    plan.kind = FramePlan::Kind::eager;
    plan.start = {};
  }
  // Waiting for the GPU is free while it would idle anyway. Under full load it is only sampled.
  plan.measure_gpu = plan.kind == FramePlan::Kind::timed &&
                     (costs_.typical() < period * 9 / 10 || frames_ % 32 == 0);
  return plan;
}

void Pacer::began(const FramePlan& plan, TimePoint now) noexcept {
  ++frames_;
  if (!grid_.locked()) return;
  next_target_ = plan.target + grid_.period();
  newer_begun_ = true;
  margin_ -= margin_ / 4096;  // The margin shrinks slowly, in case the deadline has moved back.
  // A display that is twice as fast also refreshes at every time that we predict. So if the system
  // reports a higher rate than we measured, measure again now and then.
  if (grid_.period() > display_.nominal_period * 5 / 4 && now - locked_at_ > 10s) grid_.forget();
}

Forecast Pacer::presented(const PresentTimes& times, bool newer_begun) noexcept {
  if (display_.clock == nullptr) return forecast();
  listen();
  const Forecast before = forecast();
  const Duration hand_over = display_.clock->on_present(times, before);
  const DisplayClock::Terms clock = terms();
  if (times.returned < clock.silent_until) grid_.forget();
  frame_ = times.frame;
  ready_ = times.began + hand_over;
  held_back_ = times.drawn < grid_.last_observed();
  newer_begun_ = newer_begun;

  if (grid_.locked()) {
    // Time spent behind the present of the frame before is no part of this one's cost.
    const Duration drawing =
        times.drawn - std::min(times.drawn, std::max(times.updated, returned_));
    gpu_share_ = times.gpu_wait.value_or(gpu_share_);
    costs_.add(times.updated - times.due + drawing + hand_over +
               (times.gpu_wait ? Duration::zero() : gpu_share_));
    const TimePoint reachable = grid_.next(ready_ - clock.grace);
    const TimePoint first_free = picture_ + grid_.period();
    // A display with variable refresh shows a late frame at once, and that moves the grid.
    if (reachable > first_free) news_by_ = times.returned + 2 * clock.grace;
    expect_picture(std::max(first_free, reachable));
  }
  returned_ = times.returned;
  listen();
  return before;
}

void Pacer::listen() noexcept {
  while (const auto refresh = display_.clock->next_refresh(frame_, forecast())) {
    if (!refresh->discarded) hear(*refresh);
  }
}

void Pacer::hear(const Refresh& refresh) noexcept {
  // The frames that were presented after the one that it showed follow one refresh apart.
  const auto behind = static_cast<std::int64_t>(frame_ - refresh.frame);
  const auto picture = [&] {
    return refresh.frame != 0 ? refresh.time + behind * grid_.period() : picture_;
  };
  const bool was_locked = grid_.locked();
  const bool missed = was_locked && picture() - picture_ > grid_.period() / 2;
  if (missed && ready_ < picture_ - terms().precision && !held_back_) widen_margin();

  const std::uint64_t counted = refresh.counter - std::exchange(last_counter_, refresh.counter);
  grid_.observe(refresh.time, refresh.counter != 0 ? counted == 1 : held_back_, refresh.period);
  if (!grid_.locked()) return;
  if (!was_locked) locked_at_ = refresh.time;
  expect_picture(behind > 0 ? std::max(picture(), ready_) : picture());
}

void Pacer::expect_picture(TimePoint refresh) noexcept {
  picture_ = grid_.nearest(refresh);
  next_target_ = picture_ + (newer_begun_ ? 2 : 1) * grid_.period();
}

void Pacer::widen_margin() noexcept {
  // A lone miss may be noise, and widens it little. Misses in a row double it, so that it soon
  // covers a deadline that lies well before the refresh.
  const bool in_a_row = frames_ - std::exchange(last_widened_, frames_) < 8;
  margin_ = std::min(margin_ + std::max<Duration>(200us, in_a_row ? margin_ : margin_ / 4),
                     grid_.period());
}

}  // namespace mainspring::detail
