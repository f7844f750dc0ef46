#include "timing/refresh_grid.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {

using namespace std::chrono_literals;
using std::chrono::abs;

bool RefreshGrid::observe(const Sighting& sighting) noexcept {
  const Duration interval = sighting.time - std::exchange(seen_, sighting.time);
  const Duration stated_before = std::exchange(stated_, sighting.stated_period);
  if (std::min(stated_, stated_before) > 0ns && abs(stated_ - stated_before) > stated_ / 64) {
    forget();  // Another monitor, or another mode.
    return false;
  }
  if (stated_before == 0ns && stated_ > 0ns) jitter_ /= 4;  // A better clock has taken over.
  jitter_ = std::max(jitter_, sighting.resolution / 3);
  if (locked_) return track(interval, sighting);
  if (sighting.periods > 0) learn({interval, sighting.periods});
  anchor_ = seen_;
  return true;
}

void RefreshGrid::forget() noexcept {
  locked_ = false;
  earlier_ = recent_ = {};
}

Duration RefreshGrid::tolerance() const noexcept {
  return std::min<Duration>(std::max<Duration>(4 * jitter_, 150us), period_ / 3);
}

void RefreshGrid::learn(Span interval) noexcept {
  // X11 slows a hidden window to one refresh a second. No display is that slow, or this fast.
  const Duration each = interval.time / interval.periods;
  if (each > 100ms || each < 900us) return forget();

  const Duration error = abs(interval.time - interval.periods * period_);
  const std::int64_t before = earlier_.periods + recent_.periods;
  if (before == 0 || error > period_ / 3) {
    forget();
    jitter_ = {};
  } else {
    jitter_ += (error - jitter_) / std::min<std::int64_t>(before, 16);
  }
  measure(interval);
  // The more jitter there is, the more intervals it takes to know the period.
  const std::int64_t periods = earlier_.periods + recent_.periods;
  locked_ = periods >= 48 || (periods >= 8 && jitter_ / periods < period_ / 1024);
  doubt_ = 0;
}

bool RefreshGrid::track(Duration interval, const Sighting& sighting) noexcept {
  const std::int64_t periods =
      sighting.periods > 0 ? sighting.periods : std::max(interval + period_ / 2, 0ns) / period_;
  // Across a gap much longer than all that was measured, the count of periods is a guess.
  const std::int64_t measured = earlier_.periods + recent_.periods;
  if (periods > 4 * measured) {
    anchor_ = seen_;
    return true;
  }
  const Duration error = interval - periods * period_;
  const bool fits = abs(error) <= std::max(tolerance(), period_ / 8) + periods * jitter_ / measured;
  follow_phase(periods, sighting.may_have_moved);
  if (sighting.may_have_moved) return true;

  if (fits && !sighting.unsteady) {
    jitter_ += (abs(error) - jitter_) / 32;
    measure({interval, periods});
  }
  doubt_ = fits ? std::max(0, doubt_ - 1) : doubt_ + 2;
  if (doubt_ > (has_stated_period() ? 16 : 8)) forget();
  return fits;
}

// News of a refresh can come late, but never early. So an earlier phase is believed at once, and a
// later one little by little, or when the next sighting agrees.
void RefreshGrid::follow_phase(std::int64_t periods, bool may_have_moved) noexcept {
  const Duration lateness = seen_ - nearest(seen_);
  const Duration agreed = std::min(lateness, last_lateness_);
  const Duration drift = lateness / 8 + periods * period_ / 256;
  const Duration believed = may_have_moved ? lateness : agreed > tolerance() ? agreed : drift;
  const Duration moved = abs(std::min(lateness, believed));
  jumped_ = jumped_ || (!may_have_moved && periods <= 4 && moved > tolerance() + period_ / 16);
  last_lateness_ = std::max(lateness - believed, 0ns);
  anchor_ = seen_ - last_lateness_;
}

void RefreshGrid::measure(Span interval) noexcept {
  recent_ = recent_ + interval;
  if (recent_.periods >= 32 && earlier_.periods > 0) {
    const Duration drift = recent_.time - earlier_.time * recent_.periods / earlier_.periods;
    const bool changed =
        abs(drift) > (tolerance() + period_ / 16) * (1 + recent_.periods / earlier_.periods);
    if (changed) earlier_ = {};
  }
  if (recent_.periods >= 32) earlier_ = earlier_ + std::exchange(recent_, {});
  if (earlier_.periods > 4096) {
    const std::int64_t half = earlier_.periods / 2;
    earlier_ = {earlier_.time * half / earlier_.periods, half};
  }

  const Span all = earlier_ + recent_;
  period_ = all.time / all.periods;
  if (abs(stated_ - period_) < period_ / 512 + tolerance() / all.periods) period_ = stated_;
}

TimePoint RefreshGrid::next(TimePoint time) const noexcept {
  const Duration since = time - anchor_;
  const std::int64_t ticks = since / period_ + (since % period_ > Duration::zero() ? 1 : 0);
  return anchor_ + ticks * period_;
}

}  // namespace mainspring::detail
