#include "timing/refresh_grid.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {

using std::chrono::abs;

void RefreshGrid::observe(TimePoint refresh, bool adjacent, Duration period) noexcept {
  const Duration interval = refresh - std::exchange(observed_, refresh);
  anchor_ = refresh;
  if (period > Duration::zero()) {
    period_ = period;
    locked_ = true;
  } else if (locked_) {
    track(interval, adjacent);
  } else if (adjacent) {
    learn(interval);
  }
}

void RefreshGrid::forget() noexcept {
  locked_ = false;
  intervals_.clear();
}

void RefreshGrid::learn(Duration interval) noexcept {
  intervals_.add(interval);
  if (!intervals_.full()) return;
  const Duration median = intervals_.median();
  Duration sum{};
  int agreeing = 0;
  for (const Duration sample : intervals_) {
    if (abs(sample - median) >= median / 16) continue;
    sum += sample;
    ++agreeing;
  }
  if (agreeing < 6) return;
  period_ = sum / agreeing;
  locked_ = true;
  doubt_ = 0;
}

void RefreshGrid::track(Duration interval, bool adjacent) noexcept {
  constexpr std::int64_t longest_gap = 1024;  // Past this, only the phase can be learnt.
  const std::int64_t ticks =
      adjacent ? 1 : std::max<std::int64_t>(1, (interval + period_ / 2) / period_);
  const Duration error = interval - ticks * period_;
  if (ticks > longest_gap) return;

  // News of a refresh can come late, but never early. So a later phase is believed only when the
  // next observation agrees.
  const Duration drift = ticks * period_ / 256;
  anchor_ -= std::max(error - drift, Duration::zero());

  const bool fits = abs(error) < period_ / 8;
  if (fits) period_ += std::clamp(error, -drift, drift) / (ticks + 24);
  doubt_ = fits ? std::max(0, doubt_ - 1) : doubt_ + 2;
  if (doubt_ > 8) forget();
}

TimePoint RefreshGrid::next(TimePoint time) const noexcept {
  const Duration since = time - anchor_;
  const std::int64_t ticks = since / period_ + (since % period_ > Duration::zero() ? 1 : 0);
  return anchor_ + ticks * period_;
}

}  // namespace mainspring::detail
