#include "timing/pacer.hpp"

#include <algorithm>
#include <utility>

// How frames are planned. What the pacer makes of the clock's news is in pacer_news.cpp.
namespace mainspring::detail {

using namespace std::chrono_literals;

void Pacer::follow(const Display& display) noexcept {
  const Display before = std::exchange(display_, display);
  if (display.clock == nullptr) {
    if (before.clock != nullptr) before.clock->rest();
    terms_ = {};
    return grid_.forget();
  }
  if (display.clock != before.clock || display.monitor != before.monitor ||
      display.reported_period != before.reported_period) {
    start_afresh();
  }
  listen();
}

void Pacer::start_afresh() noexcept {
  grid_.forget();
  searched_period_ = {};
  display_.clock->restart();
}

Forecast Pacer::forecast() const noexcept {
  return {grid_.locked(), grid_.locked() ? grid_.period() : display_.reported_period,
          display_.reported_period, picture_};
}

Duration Pacer::lead() const noexcept {
  // Both the deadline and the cost jitter, but seldom reach their worst in the same frame.
  constexpr Duration guard = 700us;
  constexpr Duration guard_at_worst = 500us;
  const Duration period = grid_.period();
  const Duration worst =
      costs_.bound() + guard_at_worst - (deadline_.forgives() ? period * 7 / 16 : 0ns);
  const Duration cost = std::max(costs_.typical() + guard, worst);
  // The times at which presents return are a poor guide to the phase, and between probes it rests
  // on one.
  // A coarse clock hides a little lateness, which lowers a variable rate.
  const Duration doubt = terms_.kind == ClockKind::swaps ? grid_.tolerance()
                         : deadline_.is_sharp()          ? 0ns
                                                         : resolution_;
  return std::min(cost + deadline_.enough() + deadline_.margin() + doubt, 5 * period);
}

FramePlan Pacer::plan(TimePoint now) const noexcept {
  using Kind = FramePlan::Kind;
  const bool nothing_waits = display_.clock == nullptr || terms_.tells == Tells::no_frame;
  const Duration period = forecast().period;
  if (!grid_.locked())
    return {.kind = nothing_waits ? Kind::limited : Kind::eager, .period = period};

  if (nothing_waits && !display_.just_in_time) {
    return {.kind = terms_.maybe_queued > 0 ? Kind::eager : Kind::limited, .period = period};
  }

  FramePlan plan{.kind = Kind::timed, .period = period};
  plan.target =
      period + (newer_begun_ ? std::max(picture_ + period, grid_.nearest(last_target_)) : picture_);
  plan.start = plan.target - lead();
  plan.even = now - plan.start < period / 4 ? plan.start : now;
  if (plan.target < now) {  // After a pause or an overrun. There is nothing to wait for.
    plan.target = grid_.next(now + costs_.typical() + deadline_.enough());
    return plan;
  }
  // Waiting for the GPU is free while it would idle anyway. Under full load it is only sampled.
  plan.measure_gpu = has_time() || begun_ % 32 == 0;
  if (nothing_waits) return plan;

  // The first trial also measures the driver's queue, which a forecast needs in any case.
  const auto trial = begun_ >= trial_until_ ? deadline_.trial() : std::nullopt;
  const bool measures_queue = trial && terms_.tells == Tells::probes && !deadline_.has_tried();
  if (net_.is_resting(now) || terms_.skips_refreshes ||
      (!display_.just_in_time && !measures_queue)) {
    return {.kind = Kind::eager, .target = plan.target, .period = period};
  }
  if (measures_queue ||
      (trial && has_time() && (!wants_probe() || terms_.tells == Tells::each_frame))) {
    plan.present_at = plan.target - *trial - hand_overs_.median();
  } else if (wants_probe()) {
    // A display that is faster than we think would show even one early frame too soon.
    plan.kind = Kind::probe;
    plan.start = terms_.tells == Tells::probes ? TimePoint{} : plan.start - period * 9 / 16;
    plan.measure_gpu = false;
  }
  return plan;
}

TimePoint Pacer::picture_of(const FramePlan& plan, TimePoint start) const noexcept {
  if (plan.target != TimePoint{}) {
    return std::max(plan.target, grid_.locked() ? grid_.next(start + costs_.typical()) : start);
  }
  if (grid_.locked())
    return grid_.next(start + costs_.typical() +
                      (deadline_.has_tried() ? deadline_.enough() : 0ns));
  return start + (to_picture_ > 0ns && display_.clock != nullptr ? to_picture_ : forecast().period);
}

void Pacer::began(const FramePlan& plan) noexcept {
  ++begun_;
  if (!grid_.locked()) return;
  newer_begun_ = true;
  last_target_ = plan.target;
  if (deadline_.tick()) end_probe(false);
  if (plan.present_at != TimePoint{}) {
    trial_until_ = begun_ + 64;
    if (terms_.tells == Tells::probes) probe_at_ = begun_;
  } else if (plan.kind == FramePlan::Kind::probe && terms_.tells == Tells::each_frame) {
    end_probe(true);
  }
}

Forecast Pacer::presented(const FramePlan& plan, const PresentTimes& times,
                          bool newer_begun) noexcept {
  if (display_.clock == nullptr) return forecast();
  listen();
  const Forecast before = forecast();
  const Duration hand_over = display_.clock->on_present(times, before);
  hand_overs_.add(hand_over);
  count_cost(times, hand_over);

  Flight& last = flight(times.frame);
  last = {.frame = times.frame,
          .kind = plan.kind,
          .oldest_input = times.oldest_input,
          .started = times.due,
          .ready = times.began + hand_over + (times.gpu_wait ? 0ns : gpu_share_),
          .trial = plan.present_at != TimePoint{},
          .held_back = times.began - times.drawn > 100us};
  frame_ = times.frame;
  returned_ = times.returned;
  newer_begun_ = newer_begun;
  if (grid_.locked()) expect_picture(last);
  if (last.trial) trial_ = last;
  listen();
  return before;
}

void Pacer::count_cost(const PresentTimes& times, Duration hand_over) noexcept {
  // Time spent behind the present of the frame before is no part of this one's cost.
  const Duration drawing = times.drawn - std::min(times.drawn, std::max(times.updated, returned_));
  gpu_share_ = times.gpu_wait.value_or(gpu_share_);
  const Duration on_cpu = times.updated - times.due + drawing + hand_over;
  costs_.add(on_cpu + (times.gpu_wait ? 0ns : gpu_share_), on_cpu,
             grid_.locked() ? grid_.period() : 1h);
}

void Pacer::expect_picture(Flight& last) noexcept {
  const Duration period = grid_.period();
  const TimePoint first_free = picture_ + period;
  const TimePoint earliest = last.ready + (last.trial ? 0ns : deadline_.enough());
  last.in_time = earliest <= first_free;
  // A late frame may still make it, and a display with variable refresh shows it at once. Where the
  // clock is sure to tell, hope for that: to be wrong costs only the next frame's freshness.
  // Where none will ever tell, to fear the worst would drop frames for nothing.
  Duration hope = terms_.tells == Tells::probes ? period / 16 : period;
  if (terms_.maybe_queued > 0) hope = deadline_.enough();
  last.picture = picture_ = grid_.nearest(std::max(first_free, grid_.next(earliest - hope)));
  if (last.in_time || terms_.tells != Tells::probes) return;
  guessed_ = true;
  probe_at_ = std::min(probe_at_, begun_ + 4);
}

std::optional<Duration> Pacer::take_latency() noexcept {
  // With probes, a forecast stands for the clock once that has had time to correct it.
  const bool inferred = terms_.tells == Tells::probes && grid_.locked() && deadline_.has_tried();
  const std::uint64_t known = std::max(told_, inferred && frame_ > 8 ? frame_ - 8 : 0);
  for (reported_ = std::max(reported_, known - std::min<std::uint64_t>(known, flights_.size()));
       reported_ < known;) {
    const Flight& shown = flight(++reported_);
    if (shown.frame == reported_ && (shown.settled || inferred) &&
        shown.picture > shown.oldest_input) {
      return shown.picture - shown.oldest_input;
    }
  }
  return std::nullopt;
}

}  // namespace mainspring::detail
