#include "timing/swap_clock.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {
namespace {

constexpr std::int64_t deepest_queue = 3;
constexpr std::int64_t shortest_probe_gap = 16;
constexpr std::int64_t longest_probe_gap = 256;
constexpr Duration swap_precision = std::chrono::milliseconds{1};

/// A present that takes longer than this has waited for a refresh.
Duration wait_threshold(Duration period) { return period / 8; }

}  // namespace

DisplayClock::Terms SwapClock::terms(Duration period) const {
  return {.precision = swap_precision,
          .queue_depth = depth_,
          .lead_to_hear = depth_ * period + wait_threshold(period) * 9 / 8,
          .probe_at = heard_at_ + probe_gap_ * period,
          .silent_until = silent_until_};
}

Duration SwapClock::on_present(const PresentTimes& times, const Forecast& before) {
  const Duration taken = times.returned - times.began;
  const bool waited = taken > wait_threshold(before.period);
  // Without a queue every present waits, if only for a moment.
  const bool at_refresh = waited || (depth_ == 0 && before.locked);
  if (check_that_presents_wait(times, before, waited) && at_refresh) news_ = times.returned;
  adjacent_ = std::exchange(waited_, waited) && !before.locked;
  // A wait too short to tell apart must not count as work, or the lead would feed on itself.
  const bool queue_full = times.began < before.picture - (depth_ - 1) * before.period;
  return at_refresh || queue_full ? Duration::zero() : taken;
}

bool SwapClock::check_that_presents_wait(const PresentTimes& times, const Forecast& before,
                                         bool waited) {
  if (times.returned < silent_until_) {
    if (waited && waited_) silent_until_ = {};
    return false;
  }
  booked_until_ =
      std::max(before.locked ? before.picture : booked_until_, times.began) + before.period;
  if (booked_until_ - times.returned <= (deepest_queue + 3) * before.period) return true;
  // More frames are under way than any driver queues.
  booked_until_ = {};
  silent_until_ = times.returned + retry_after_;
  retry_after_ = std::min<Duration>(retry_after_ * 4, std::chrono::minutes{10});
  return false;
}

std::optional<Refresh> SwapClock::next_refresh(std::uint64_t last_frame, const Forecast& now) {
  if (!news_) return std::nullopt;
  if (now.locked) {
    learn_depth(now);
  } else {
    probe_gap_ = shortest_probe_gap;
    shallow_in_a_row_ = 0;
  }
  heard_at_ = *std::exchange(news_, std::nullopt);
  counter_ += adjacent_ ? 1 : 2;  // Only whether it is the very next one is known.
  // The driver's queue depth is unknown until it has been full. Until then, assume the deepest.
  const auto queued = static_cast<std::uint64_t>(knows_depth_ ? depth_ : deepest_queue);
  return Refresh{
      .time = heard_at_, .counter = counter_, .frame = last_frame - std::min(last_frame, queued)};
}

void SwapClock::learn_depth(const Forecast& now) {
  const Duration ahead = now.picture - *news_;
  const std::int64_t depth = (ahead + now.period * 3 / 2) / now.period - 1;
  // A present that waits with fewer frames ahead of it than usual means that one missed its
  // refresh. If that keeps happening, the queue is really shallower.
  const bool shallower = knows_depth_ && depth < depth_;
  shallow_in_a_row_ = shallower ? shallow_in_a_row_ + 1 : 0;
  if (!shallower || shallow_in_a_row_ >= 3)
    depth_ = std::clamp<std::int64_t>(depth, 0, deepest_queue);
  knows_depth_ = true;

  if (*news_ <= terms(now.period).probe_at) return;
  const bool steady = std::chrono::abs(ahead - depth * now.period) < swap_precision / 2;
  probe_gap_ =
      std::clamp(steady ? probe_gap_ * 2 : probe_gap_ / 2, shortest_probe_gap, longest_probe_gap);
}

}  // namespace mainspring::detail
