#include "timing/deadline.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration finest_step = 300us;
/// Misses that lie far apart add no more than this, since a larger margin seldom cures them.
constexpr Duration small_margin = 400us;
constexpr Duration gross_error = 2500us;

// In frames.
constexpr std::int64_t pause_after_failure = 6;
constexpr std::int64_t close_together = 64;
constexpr std::int64_t far_apart = 1000;
constexpr std::int64_t first_calm = 1200;

}  // namespace

void Deadline::search(Duration enough, Duration least, Duration period) noexcept {
  assume(enough);
  least_ = least;
  phase_ = Phase::searching;
  period_ = period;
  last_pass_ = trial_ = enough;
  step_ = period / 8;
}

void Deadline::assume(Duration enough) noexcept {
  *this = {};
  enough_ = enough;
  calm_needed_ = next_check_ = first_calm;
}

std::optional<Duration> Deadline::trial() const noexcept {
  return phase_ != Phase::holding && now_ >= next_trial_ ? std::optional{trial_} : std::nullopt;
}

void Deadline::confirm() noexcept {
  phase_ = Phase::confirming;
  trial_ = enough_ + finest_step;
  needs_.clear();
}

void Deadline::passed(Duration slack, Duration lateness, bool fixed_rate) noexcept {
  tried_ = true;
  if (phase_ == Phase::confirming) {
    needs_.add(std::min(slack, trial_) + lateness);
    if (!needs_.full()) return;
    phase_ = Phase::holding;
    margin_ = {};
    forgives_ = !is_sharp_ && fixed_rate;
    // With variable refresh even a little lateness lowers the rate, and jitter would hide it.
    if (!is_sharp_ && !fixed_rate) enough_ = std::max(enough_, needs_.from_top(1) - finest_step);
    return;
  }
  if (phase_ == Phase::checking) {
    // If it was on time, the result was too high.
    phase_ = lateness > finest_step ? Phase::holding : Phase::searching;
    if (phase_ == Phase::holding) return;
    enough_ += std::exchange(margin_, {});
  }
  // A display that shows a frame as soon as it can tells by the lateness what it needed.
  enough_ = std::clamp(slack + std::max(lateness, 0ns), 0ns, enough_);
  last_pass_ = std::min(trial_, enough_);
  if (last_pass_ <= least_ || enough_ - last_pass_ > period_ / 5) return confirm();
  if (last_pass_ < last_failure_ - step_)
    step_ = std::min(2 * step_, period_ / 8);  // It was noise.
  trial_ = std::max(last_pass_ - step_, least_);
}

void Deadline::failed(Duration slack) noexcept {
  tried_ = true;
  next_trial_ = now_ + pause_after_failure;
  if (slack < trial_ - finest_step) return;  // The frame itself was too slow.
  if (phase_ == Phase::checking) {
    phase_ = Phase::holding;
    return;
  }
  is_sharp_ = true;
  forgives_ = false;
  if (phase_ == Phase::confirming) {
    enough_ += finest_step;
    ++failed_confirmations_;
  }
  if (phase_ == Phase::confirming || step_ <= finest_step || last_pass_ <= 0ns) return confirm();
  last_failure_ = trial_;
  step_ /= 3;
  trial_ = std::max(last_pass_ - step_, least_);
}

void Deadline::missed(bool stands_for_many) noexcept {
  const std::int64_t gap = now_ - std::exchange(last_miss_, now_).value_or(-far_apart);
  const Duration before = margin_;
  if (given_back_ > 0ns && (stands_for_many || now_ - calm_since_ < 4 * close_together)) {
    margin_ = given_back_;
    calm_needed_ *= 8;
  } else if (gap < close_together) {
    margin_ += std::max(margin_, small_margin);
  } else if (stands_for_many) {
    margin_ += small_margin;
  } else if (gap < far_apart && margin_ < small_margin) {
    margin_ += small_margin / 2;
  }
  given_back_ = {};
  if (margin_ != before) calm_since_ = now_;
}

// A busy moment of the system can leave a wide margin, or end a search too soon. So both are
// checked later, at the risk of one miss, and ever more seldom.
bool Deadline::tick() noexcept {
  if (++now_ - calm_since_ >= calm_needed_) {
    given_back_ = margin_ > 2 * small_margin ? std::exchange(margin_, 2 * small_margin) : 0ns;
    calm_since_ = now_;
    return given_back_ > 0ns;
  }
  if (now_ < next_check_ || phase_ != Phase::holding || period_ == 0ns) return false;
  next_check_ *= 16;
  if (enough_ + margin_ > period_ / 2 || margin_ > gross_error) {
    resume(gross_error);
    phase_ = Phase::checking;
  }
  return false;
}

void Deadline::doubt() noexcept {
  if (phase_ != Phase::holding || period_ == 0ns) return;
  enough_ += std::exchange(margin_, {});
  resume(0ns);
}

void Deadline::resume(Duration less) noexcept {
  phase_ = Phase::searching;
  last_pass_ = enough_ + margin_;
  last_failure_ = {};
  trial_ = std::max(last_pass_ - less, 0ns);
  step_ = period_ / 8;
  is_sharp_ = false;
  failed_confirmations_ = 0;
}

}  // namespace mainspring::detail
