#include <algorithm>
#include <utility>

#include "timing/pacer.hpp"

// What the pacer makes of the clock's news.
namespace mainspring::detail {
namespace {

constexpr std::uint64_t shortest_probe_gap = 16;

}  // namespace

using namespace std::chrono_literals;

void Pacer::listen() noexcept {
  for (;;) {
    const auto refresh = display_.clock->next_refresh(frame_, forecast());
    const DisplayClock::Terms before = std::exchange(terms_, display_.clock->terms());
    if (terms_.epoch != before.epoch) {
      grid_.forget();
      searched_period_ = {};
      costs_ = {};  // They may hold waits that the clock had not found yet.
      hand_overs_.clear();
    }
    if (!refresh) return;
    hear(*refresh);
  }
}

void Pacer::hear(const Refresh& refresh) noexcept {
  const bool was_locked = grid_.locked();
  resolution_ = refresh.resolution;
  Flight* const shown = refresh.frame != 0 && flight(refresh.frame).frame == refresh.frame
                            ? &flight(refresh.frame)
                            : nullptr;
  RefreshGrid::Sighting sighting{refresh.time, refresh.periods, refresh.period, refresh.resolution};
  const bool expected = was_locked && shown != nullptr && shown->picture != TimePoint{};
  const Duration lateness = expected ? refresh.time - shown->picture : 0ns;
  if (shown != nullptr && terms_.tells == Tells::each_frame) {
    if (!was_locked) sighting.periods = periods_until(refresh, *shown);
    sighting.may_have_moved = (!shown->in_time || shown->trial) && lateness > grid_.tolerance();
  } else if (shown == nullptr) {
    sighting.may_have_moved = guessed_;
  } else {
    sighting.may_have_moved = (guessed_ || trial_) && sighting.periods == 0 &&
                              std::chrono::abs(lateness) > grid_.tolerance();
  }
  sighting.unsteady = terms_.tells == Tells::probes && trial_.has_value() && shown != nullptr &&
                      sighting.periods == 0;
  const bool fits = grid_.observe(sighting);
  // The window may be on another monitor of the same rate.
  if (grid_.take_jump() && grid_.has_stated_period()) deadline_.doubt();

  if (!fits && terms_.tells == Tells::probes) {  // Perhaps that present was only slow.
    probe_gap_ = probe_at_ = 0;
    return shown != nullptr ? count_surprise(true) : void();
  }
  if (shown != nullptr) {
    to_picture_ = refresh.time - shown->started;
    told_ = std::max(told_, refresh.frame);
    shown->settled = terms_.tells == Tells::each_frame;
  }
  if (grid_.locked() && !was_locked) {
    on_lock(refresh);
  } else if (grid_.locked() && expected) {
    judge(*shown, refresh.time);
  }
  if (grid_.locked()) {
    shown != nullptr ? reschedule(refresh.frame, refresh.time)
                     : void(picture_ = grid_.nearest(picture_));
  }
  if (shown != nullptr) shown->picture = refresh.time;
}

/// Since the last refresh that was told of, or 0 if that is unknown. It is for learning the grid.
std::int64_t Pacer::periods_until(const Refresh& refresh, const Flight& shown) const noexcept {
  if (refresh.periods > 0 || refresh.frame != told_ + 1) return refresh.periods;
  if (shown.held_back && shown.kind != FramePlan::Kind::limited) return 1;
  const Duration interval = refresh.time - grid_.last_sighting();
  if (refresh.period <= 0ns || interval > 1s) return 0;
  const std::int64_t periods = (interval + refresh.period / 2) / refresh.period;
  return std::chrono::abs(interval - periods * refresh.period) < refresh.period / 32 ? periods : 0;
}

void Pacer::on_lock(const Refresh& refresh) noexcept {
  const Duration period = grid_.period();
  const auto same = [&](Duration other) { return std::chrono::abs(period - other) < period / 128; };
  if (!same(std::exchange(locked_period_, period))) net_.end_rest(returned_);
  picture_ = grid_.next(returned_) + terms_.maybe_queued * period;
  if (terms_.maybe_queued > 0) costs_ = {};  // They hold the waits for that queue.
  for (Flight& earlier : flights_)
    earlier.picture = earlier.settled ? earlier.picture : TimePoint{};
  trial_.reset();
  trial_until_ = 0;
  guessed_ = false;
  surprises_ = 0;
  probe_gap_ = shortest_probe_gap;
  probe_at_ = begun_ + probe_gap_;

  if (same(std::exchange(searched_period_, period))) return deadline_.doubt();
  costs_.forget_old();
  if (terms_.tells == Tells::no_frame) return deadline_.assume(period / 4);
  const Duration eager_slack =
      std::clamp(refresh.time - flight(refresh.frame).ready, period / 2, 3 * period);
  if (terms_.tells == Tells::probes) return deadline_.search(period * 3 / 4, 0ns, period);
  const bool compositor =
      terms_.kind == ClockKind::frame_callbacks || terms_.kind == ClockKind::presentation_feedback;
  deadline_.search(eager_slack, compositor ? -period / 8 : 0ns, period);
}

void Pacer::judge(const Flight& shown, TimePoint picture) noexcept {
  Duration lateness = picture - shown.picture;
  const Duration period = grid_.period();
  const bool probed = terms_.tells == Tells::probes;
  // With probes, one piece of news stands for all the frames since the last.
  const bool guessed = probed && std::exchange(guessed_, false);
  const bool missed = lateness > period / 2;
  const bool late = missed || (!probed && lateness > grid_.tolerance());

  if (lateness < -period / (probed ? 2 : 4) && !guessed && !trial_ &&
      (probed || shown.kind == FramePlan::Kind::probe)) {
    return probed ? start_afresh() : grid_.forget();
  }
  if (trial_ && shown.frame >= trial_->frame) {
    const Flight trial = *std::exchange(trial_, std::nullopt);
    const Duration slack = trial.picture - trial.ready;
    if (probed)
      lateness =
          picture - trial.picture - static_cast<std::int64_t>(shown.frame - trial.frame) * period;
    if (probed || shown.frame == trial.frame) {
      if (lateness > period / 2) {
        deadline_.failed(slack);
      } else {
        // Feedback that states a period is of a fixed rate, so its lateness says nothing of ours.
        const bool fixed_rate =
            terms_.kind == ClockKind::presentation_feedback && grid_.has_stated_period();
        deadline_.passed(slack, lateness, fixed_rate);
      }
    }
    trial_until_ = 0;
    if (probed) probe_at_ = begun_ + probe_gap_;
    if (probed) count_surprise(slack + 300us > deadline_.enough() && lateness > period / 4);
    if (deadline_.is_lost()) fall_back();
    return;
  }
  if (probed && !trial_ && wants_probe()) {
    if (probe_at_ != 0 && !guessed) count_surprise(missed);
    const bool drifted =
        terms_.kind == ClockKind::swaps && std::chrono::abs(lateness) > grid_.tolerance() + 300us;
    end_probe(!missed && !guessed && !drifted && probe_at_ != 0);
  }

  const bool paced = shown.kind == FramePlan::Kind::timed || shown.kind == FramePlan::Kind::probe;
  const bool had_slack = probed ? !guessed : shown.in_time;
  slightly_late_ = late && had_slack ? slightly_late_ + 1 : 0;
  if (!paced || !(missed || slightly_late_ > 3)) return;
  if (had_slack) deadline_.missed(probed);
  const bool avoidable = had_slack || shown.ready - shown.started < period;
  if ((avoidable && net_.missed(returned_)) || deadline_.is_lost()) fall_back();
}

void Pacer::fall_back() noexcept {
  net_.rest(returned_);
  start_afresh();
}

void Pacer::end_probe(bool as_expected) noexcept {
  // If the system reports a much faster monitor, the window may move to that one unseen.
  const bool beside_faster =
      grid_.period() > display_.reported_period * 5 / 4 &&
      (terms_.kind == ClockKind::frame_callbacks || terms_.kind == ClockKind::swaps);
  const std::uint64_t longest = beside_faster ? 64 : terms_.longest_probe_gap;
  // Without a vblank signal the gap must not outgrow what is known of the period.
  const std::uint64_t growth = terms_.kind == ClockKind::swaps ? 2 : 4;
  probe_gap_ = std::clamp(as_expected ? growth * probe_gap_ : 0, shortest_probe_gap, longest);
  // At equal gaps, a slightly wrong period could look right every time.
  probe_at_ = begun_ + probe_gap_ - begun_ * 7 % (probe_gap_ / 4);
}

/// Probes that keep finding something else than the forecast mean that the display has changed.
void Pacer::count_surprise(bool surprised) noexcept {
  surprises_ = surprised ? surprises_ + 2 : std::max(0, surprises_ - 1);
  if (surprises_ > 8) start_afresh();
}

/// `frame` was shown at `picture`. Each later one is shown in the first free refresh that it is
/// ready for. That is also how a queue that has filled is drained: the next frame starts later.
void Pacer::reschedule(std::uint64_t frame, TimePoint picture) noexcept {
  const Duration period = grid_.period();
  picture_ = grid_.nearest(picture);
  while (++frame <= frame_) {
    Flight& later = flight(frame);
    picture_ = std::max(picture_ + period, grid_.next(later.ready - period));
    later.in_time = later.ready + deadline_.enough() <= picture_;
    later.picture = picture_;
  }
}

}  // namespace mainspring::detail
