#include "mainspring/timing/frame_limiter.hpp"

#include <algorithm>

#include "core/os.hpp"
#include "mainspring/core/detail/sync.hpp"

namespace mainspring {

using namespace std::chrono_literals;

void detail::PreciseWake::finish(TimePoint deadline, bool slept) noexcept {
  TimePoint now = Clock::now();
  if (slept) {
    // Steps of this ratio settle where one wake-up in five is late.
    lead_ += now > deadline ? lead_ / 16 : -lead_ / 64;
    lead_ = std::clamp<Duration>(lead_, 2us, 1ms);
  }
  while (now < deadline) now = Clock::now();
}

TimePoint FrameLimiter::next(TimePoint now) const noexcept {
  if (!origin_) return now;
  return *origin_ + cadence_.time_of(std::max(taken_ + 1, cadence_.tick_at(now - *origin_)));
}

void FrameLimiter::take(TimePoint slot) noexcept {
  if (!origin_) origin_ = slot;
  taken_ = cadence_.tick_at(slot - *origin_);
}

TimePoint FrameLimiter::wait() {
  if (!origin_) os::make_thread_punctual();
  const TimePoint now = Clock::now();
  const TimePoint slot = next(now);
  take(slot);
  const TimePoint alarm = wake_.alarm_for(slot);
  if (now < alarm) detail::Signal{}.wait_until(alarm);
  wake_.finish(slot, now < alarm);
  return slot;
}

}  // namespace mainspring
