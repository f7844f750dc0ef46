#include "mainspring/dispatch/wakeup.hpp"

#include "dispatch/spin.hpp"

namespace mainspring {

void Wakeup::notify() noexcept {
  if (state_.exchange(State::notified) == State::asleep) interrupt();
}

void Wakeup::wait_until(TimePoint deadline) {
  const TimePoint start = Clock::now();
  const auto notified = [&] { return state_ == State::notified; };
  const bool in_time = start < deadline;
  if (busy_ && in_time)
    detail::spin_until(std::min(deadline, start + detail::spin_limit), notified);

  State expected = State::awake;
  const bool sleeps = in_time && state_.compare_exchange_strong(expected, State::asleep);
  if (sleeps) {
    sleep_until(deadline);
  } else {
    poll();
  }
  // The exchange reads the last notifier's write, so the caller sees all that it was told about.
  const bool was_notified = state_.exchange(State::awake) == State::notified;
  if (sleeps) busy_ = was_notified && Clock::now() - start < detail::short_wait;
}

void Wakeup::sleep_until(TimePoint deadline) {
  if (signal_.wait_until(deadline)) signal_.reset();
}

void Wakeup::interrupt() noexcept { signal_.set(); }

}  // namespace mainspring
