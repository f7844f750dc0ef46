#include "timing/swap_clock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mainspring::detail {
namespace {

constexpr std::int64_t deepest_queue = 3;

bool agree(Duration one, Duration other) { return std::chrono::abs(one - other) < other / 32; }

}  // namespace

using namespace std::chrono_literals;

DisplayClock::Terms SwapClock::terms() const {
  Terms terms{.kind = ClockKind::swaps,
              .tells = depth_ == 0 ? Tells::each_frame : Tells::probes,
              .epoch = epoch_,
              .longest_probe_gap = uses_vblanks_ ? 1024U : 192U,
              .skips_refreshes = skips_refreshes_};
  if (!presents_tell()) {
    terms.kind = ClockKind::none;
    terms.tells = Tells::no_frame;
    terms.maybe_queued = waits_ == Waits::in_draws ? deepest_queue : 0;
  }
  if (uses_vblanks_) terms.kind = vblanks_.kind();
  return terms;
}

void SwapClock::restart() {
  vblanks_.restart();
  assume(has_vsync_ ? Waits::unknown : Waits::never);
}

void SwapClock::assume(Waits waits) noexcept {
  waits_ = waits;
  ++epoch_;
  booked_until_ = {};
  run_ = strikes_ = 0;
  depth_.reset();
  hand_overs_.clear();
  drained_ = at_refresh_ = skips_refreshes_ = uses_vblanks_ = false;
}

/// A driver may act otherwise once the window is shown, so this is checked again, ever more seldom.
void SwapClock::assume_for_now(Waits waits, TimePoint now) noexcept {
  assume(waits);
  retry_at_ = now + retry_after_;
  retry_after_ = std::min<Duration>(retry_after_ * 8, 10min);
}

Duration SwapClock::on_present(const PresentTimes& times, const Forecast& before) {
  new_vblank_ = vblanks_.poll();
  const std::uint64_t epoch = epoch_;
  const Duration taken = times.returned - times.began;
  // The reported period may be wrong, so until the real one is known the loop's own stands in.
  const Duration loop = std::max<Duration>(times.returned - returned_, 2ms);
  const bool waited = taken > (before.locked ? before.period : std::min(loop, before.period)) / 8;
  if (waits_ == Waits::never) {
    if (has_vsync_ && times.returned >= retry_at_) restart();
  } else if (!waited || waits_ == Waits::in_draws) {
    on_no_wait(times, before);
  } else if (waits_ == Waits::unknown) {
    assume(Waits::in_present);
  } else {
    on_wait(times, before);
  }
  returned_ = times.returned;
  if (epoch == epoch_) follow_vblanks(before);
  if (!presents_tell()) return taken;

  drained_ = epoch == epoch_ && before.locked && (drained_ || times.began >= before.picture);
  // Without a queue every present waits, if only for a moment.
  has_news_ = waited || (depth_ == 0 && before.locked);
  adjacent_ = std::exchange(at_refresh_, has_news_) && (depth_ != 0 || !before.locked);
  if (!has_news_ && before.locked) hand_overs_.add(taken);
  // A wait that is too short to tell apart must not count as work, or the lead would feed on
  // itself.
  return depth_ == 0 ? 0ns : hand_overs_.least();
}

/// Whether two witnesses agree on it: the vblanks, and the system's report.
bool SwapClock::rate_is_sure(const Forecast& now) const {
  return vblanks_.grid().has_period() && agree(vblanks_.grid().period(), now.reported_period);
}

// A present that copies its pixels is slow too. That shows when no grid comes of such presents, and
// they run far ahead of the display.
void SwapClock::on_wait(const PresentTimes& times, const Forecast& before) {
  booked_until_ =
      before.locked ? TimePoint{} : std::max(booked_until_, times.began) + before.period;
  run_ = 0;
  if (booked_until_ - times.returned >
      (rate_is_sure(before) ? deepest_queue + 3 : 64) * before.period) {
    assume_for_now(Waits::never, times.returned);
  }
}

void SwapClock::on_no_wait(const PresentTimes& times, const Forecast& before) {
  constexpr std::int64_t long_run = 48;
  const RefreshGrid& vblanks = vblanks_.grid();
  const Duration period = vblanks.locked() && !before.locked ? vblanks.period() : before.period;
  booked_until_ = std::max(before.locked ? before.picture : booked_until_, times.began) + period;
  if (booked_until_ - times.returned >
      (waits_ == Waits::in_present && !before.locked ? 64 : deepest_queue + 3) * period) {
    return assume_for_now(Waits::never, times.returned);  // No driver queues that many.
  }

  // A loop that never pauses, and yet keeps exactly to the display's rate, waits somewhere else.
  const bool paused =
      times.due - returned_ > period / 8 || (waits_ == Waits::in_present && before.locked);
  if (paused || run_ == 0) {
    run_ = 0;
    run_began_ = times.returned;
  }
  if (run_++ < long_run) return;
  run_ = 0;
  const Duration drift = times.returned - run_began_ - long_run * period;
  if (vblanks.locked() && std::chrono::abs(drift) < period / 2 && times.returned >= retry_at_) {
    assume_for_now(Waits::in_draws, times.returned);
  }
}

/// Decides whether the vblanks or the presents give the pacer its grid.
void SwapClock::follow_vblanks(const Forecast& before) {
  const RefreshGrid& vblanks = vblanks_.grid();
  // With no queue, a frame that is a little too slow waits for the refresh after next.
  const double periods = to_seconds(before.period) /
                         to_seconds(vblanks.locked() ? vblanks.period() : before.reported_period);
  skips_refreshes_ = depth_ == 0 && periods > 1.5 && std::abs(periods - std::round(periods)) < 0.1;

  if (presents_tell() && before.locked && periods < 0.55 && rate_is_sure(before)) {
    assume_for_now(Waits::never, returned_);  // Presents outrun the display.
  } else if (!vblanks.locked()) {
    // They have stopped, or changed their rate.
    if (uses_vblanks_) assume(waits_ == Waits::never ? Waits::never : Waits::unknown);
  } else if (!presents_tell() ||
             (before.locked && depth_ && agree(before.period, vblanks.period()))) {
    uses_vblanks_ = true;
  }
}

/// Gives the refresh at which a present returned.
TimePoint SwapClock::check_against_vblanks(TimePoint returned) {
  const TimePoint last = vblanks_.grid().last_sighting();
  const Duration period = vblanks_.grid().period();
  const TimePoint vblank =
      last + std::llround(to_seconds(returned - last) / to_seconds(period)) * period;
  const bool in_phase = std::chrono::abs(returned - vblank) < period / 5;
  strikes_ = in_phase ? std::max(0, strikes_ - 1) : strikes_ + 2;
  if (strikes_ > 6) {
    vblanks_.reject();
    assume(Waits::unknown);
  }
  return in_phase ? vblank : returned;
}

std::optional<Refresh> SwapClock::next_refresh(std::uint64_t last_frame, const Forecast& now) {
  const RefreshGrid& vblanks = vblanks_.grid();
  const bool new_vblank = std::exchange(new_vblank_, false) && uses_vblanks_;
  if (!std::exchange(has_news_, false)) {
    if (!new_vblank) return std::nullopt;
    const std::int64_t periods =
        (vblanks.last_sighting() - told_at_ + vblanks.period() / 2) / vblanks.period();
    if (periods <= 0) return std::nullopt;
    told_at_ = vblanks.last_sighting();
    return Refresh{
        .time = told_at_, .period = vblanks.period(), .periods = periods < 1024 ? periods : 0};
  }

  told_at_ = uses_vblanks_ ? check_against_vblanks(returned_) : returned_;
  // The queue's depth is unknown until it has been empty and then full. Until then, tell of the
  // deepest that we support, so that the pacer waits that out.
  if (!depth_ && drained_ && now.locked) {
    // With variable refresh the first frame was shown up to 3/4 of a period before its forecast.
    const Duration ahead = now.picture - told_at_ + now.period / 5;
    depth_ = std::clamp<std::int64_t>(ahead / now.period, 0, deepest_queue);
  }
  const auto queued = static_cast<std::uint64_t>(depth_.value_or(deepest_queue));
  return Refresh{.time = told_at_,
                 .period = uses_vblanks_ ? vblanks.period() : 0ns,
                 .periods = adjacent_ ? 1 : 0,
                 .frame = last_frame - std::min(last_frame, queued)};
}

}  // namespace mainspring::detail
