#include "timing/pacer.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;
using std::chrono::abs;

constexpr std::int64_t deepest_queue = 3;
constexpr std::int64_t shortest_probe_gap = 16;
constexpr std::int64_t longest_probe_gap = 256;

/// A swap that takes longer than this has waited for a refresh.
Duration wait_threshold(Duration period) { return period / 8; }

}  // namespace

void Pacer::use(const Display& display) noexcept {
  const Display before = std::exchange(display_, display);
  if (display.source == before.source && display.nominal_period == before.nominal_period) return;
  grid_.forget();
  limited_until_ = {};
}

Duration Pacer::least_margin() const noexcept { return by_swaps() ? 1000us : 350us; }

Duration Pacer::lead() const noexcept {
  const Duration period = grid_.period();
  const Duration needed = costs_.knows() ? costs_.bound() + least_margin() + margin_ : period;
  if (!by_swaps()) return std::min(needed, 2 * period);
  // Early enough that a typical frame has to wait in its swap, and so shows the phase.
  const Duration queued = costs_.typical() + depth_ * period + wait_threshold(period) * 9 / 8;
  return std::min(display_.may_run_early ? needed : std::max(needed, queued),
                  (depth_ + 1) * period);
}

FramePlan Pacer::plan(TimePoint now) const noexcept {
  if (display_.source == RefreshSource::none || now < limited_until_) {
    return {.kind = FramePlan::Kind::limited};
  }
  if (!grid_.locked()) return {.kind = FramePlan::Kind::eager};

  const Duration period = grid_.period();
  FramePlan plan{.kind = FramePlan::Kind::timed, .target = next_target_};
  plan.even = plan.start = plan.target - lead();
  if (plan.target < now) {  // After a pause or an overrun. There is nothing to wait for.
    plan.target = grid_.next(now + costs_.typical());
    plan.even = now;
  }
  if (news_by_ > now) plan.replan = news_by_;
  const bool probes = by_swaps() && now - grid_.last_observed() > probe_gap_ * period;
  if (!display_.just_in_time) plan.even = now;
  if (probes || !display_.just_in_time) {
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
  margin_ -= margin_ / 4096;
  if (by_swaps() && plan.target - now > (deepest_queue + 4) * grid_.period()) give_up(now);
  // A display twice as fast fits the same grid. Where the hint allows for one, look again.
  if (grid_.period() > display_.nominal_period * 5 / 4 && now - locked_at_ > 10s) grid_.forget();
}

void Pacer::swapped(const SwapTimes& times) noexcept {
  if (display_.source == RefreshSource::none) return;
  const Duration in_swap = times.returned - times.swap_began;
  const bool waited = by_swaps() && in_swap > wait_threshold(period());
  // Without a queue every swap waits, if only for a moment.
  const bool at_refresh = waited || (by_swaps() && depth_ == 0 && grid_.locked());
  // A wait too short to tell apart must not count as cost, or the lead would feed on itself.
  const bool queue_full = by_swaps() && times.swap_began < expected_ - (depth_ - 1) * period();
  const Duration hand_over = at_refresh || queue_full ? Duration::zero() : in_swap;
  ready_ = times.swap_began + hand_over;
  newer_begun_ = times.newer_begun;

  if (grid_.locked()) {
    // Time spent behind the swap of the frame before is no part of this one's cost.
    const Duration drawing =
        times.drawn - std::min(times.drawn, std::max(times.updated, returned_));
    gpu_share_ = times.gpu_wait.value_or(gpu_share_);
    costs_.add(times.updated - times.due + drawing + hand_over +
               (times.gpu_wait ? Duration::zero() : gpu_share_));
    // A frame callback will soon tell, so a frame that is barely late gets the benefit of the
    // doubt.
    const TimePoint reachable = grid_.next(by_swaps() ? ready_ : ready_ - period() / 8);
    // A display with variable refresh shows a late frame at once, and that moves the grid.
    if (!by_swaps() && reachable > expected_ + period()) news_by_ = times.returned + period() / 4;
    expect(std::max(expected_ + period(), reachable));
    if (at_refresh) follow_swap(times.returned);
  } else if (by_swaps()) {
    learn_from_swap(times, waited);
  }
  waited_ = by_swaps() ? waited : times.drawn < grid_.last_observed();
  returned_ = times.returned;
}

void Pacer::shown(TimePoint time) noexcept {
  const bool was_locked = grid_.locked();
  const bool missed = was_locked && time - expected_ > period() / 2;
  if (missed && ready_ < expected_ - least_margin() && !waited_) widen_margin();
  observe(time, waited_);
  if (grid_.locked()) expect(time);
}

void Pacer::learn_from_swap(const SwapTimes& times, bool waited) noexcept {
  const Duration nominal = display_.nominal_period;
  if (times.returned < limited_until_) {
    if (waited && waited_) limited_until_ = {};
    return;
  }
  booked_until_ = std::max(booked_until_, times.swap_began) + nominal;
  if (booked_until_ - times.returned > (deepest_queue + 3) * nominal)
    return give_up(times.returned);
  if (!waited) return;
  observe(times.returned, waited_);
  // A queue's depth shows only as it fills. So, once, we wait until the deepest would be empty.
  if (grid_.locked()) expect(times.returned + (knows_depth_ ? depth_ : deepest_queue) * period());
}

void Pacer::follow_swap(TimePoint returned) noexcept {
  const std::int64_t depth = (expected_ - grid_.nearest(returned) + period() / 2) / period();
  const bool probed = returned - grid_.last_observed() > probe_gap_ * period();
  if (depth >= depth_ || !knows_depth_) {
    depth_ = std::clamp<std::int64_t>(depth, 0, deepest_queue);
    knows_depth_ = true;
    shallow_in_a_row_ = 0;
  } else if (++shallow_in_a_row_ < 3) {
    widen_margin();  // The queue is fuller than it should be, so a frame missed its refresh.
  } else {
    depth_ = std::max<std::int64_t>(depth, 0);  // Draining it costs frames. Leave it be.
  }
  observe(returned, false);
  if (!grid_.locked()) return;
  expect(returned + depth_ * period());
  if (probed) {
    const bool steady = abs(grid_.last_error()) < least_margin() / 2;
    probe_gap_ =
        std::clamp(steady ? probe_gap_ * 2 : probe_gap_ / 2, shortest_probe_gap, longest_probe_gap);
  }
}

void Pacer::observe(TimePoint refresh, bool adjacent) noexcept {
  const bool was_locked = grid_.locked();
  grid_.observe(refresh, adjacent);
  if (was_locked && !grid_.locked()) booked_until_ = expected_;
  if (was_locked || !grid_.locked()) return;
  locked_at_ = refresh;
  probe_gap_ = shortest_probe_gap;
  shallow_in_a_row_ = 0;
}

void Pacer::expect(TimePoint refresh) noexcept {
  expected_ = grid_.nearest(refresh);
  next_target_ = expected_ + (newer_begun_ ? 2 : 1) * period();
}

void Pacer::widen_margin() noexcept {
  // A lone miss may be noise, and moves it little. Misses in a row find an early deadline fast.
  const bool in_a_row = frames_ - std::exchange(last_widened_, frames_) < 8;
  margin_ =
      std::min(margin_ + std::max<Duration>(200us, in_a_row ? margin_ : margin_ / 4), period());
}

void Pacer::give_up(TimePoint now) noexcept {
  grid_.forget();
  booked_until_ = {};
  limited_until_ = now + retry_after_;
  retry_after_ = std::min<Duration>(retry_after_ * 4, 10min);
}

}  // namespace mainspring::detail
