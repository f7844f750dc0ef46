#pragma once

#include <thread>

#include "latency/probe.hpp"

/// Stands for the limit on each compositor. It takes its phase from the probe's true times, bisects
/// for the least lead that is still shown on time, and then leads by 0.8 ms more. It needs work
/// that never varies.
class TunedLoop {
 public:
  explicit TunedLoop(Probe& probe) : probe_(probe) {}

  void wait_for_start() {
    const auto& frames = probe_.frames();
    if (frames.size() < learning) return probe_.wait_for_callback();
    if (frames.size() == learning) {
      std::vector<double> gaps;
      for (std::size_t i = 8; i + 8 < learning; ++i) gaps.push_back(in_ns(shown(i + 4) - shown(i)));
      works_ = period_ = ms::Duration{std::llround(quantile(gaps, 0.5) / 4)};
      lead_ = works_ / 2;
    } else if (searching() && (frames.size() - learning) % trial == 0) {
      (last_trial_was_on_time() ? works_ : fails_) = lead_;
      lead_ = searching() ? (works_ + fails_) / 2 : works_ + 800us;
    }

    std::size_t known = frames.size() - 1;
    while (!frames[known].shown) --known;
    ms::TimePoint target = shown(known) + static_cast<int>(frames.size() - known) * period_;
    while (target - lead_ < ms::Clock::now()) target += period_;
    targets_.push_back(target);
    std::this_thread::sleep_until(target - lead_);
  }

 private:
  static constexpr std::size_t learning = 32;
  static constexpr std::size_t trial = 18;

  [[nodiscard]] bool searching() const { return works_ - fails_ > 200us; }
  [[nodiscard]] ms::TimePoint shown(std::size_t frame) const {
    return probe_.frames()[frame].shown.value_or(ms::never - 1h);
  }

  // A compositor shows a late frame a refresh later, or at once.
  [[nodiscard]] bool last_trial_was_on_time() const {
    std::vector<double> lateness;
    for (std::size_t i = targets_.size() - trial + 2; i + 2 < targets_.size(); ++i) {
      lateness.push_back(std::min(in_ms(shown(i) - targets_[i]), in_ms(period_)));
    }
    const auto missed = std::count_if(lateness.begin(), lateness.end(),
                                      [&](double late) { return late > in_ms(period_) / 2; });
    std::erase_if(lateness, [&](double late) { return late > in_ms(period_) / 2; });
    return missed < 2 && mean(lateness) < 0.3;
  }

  Probe& probe_;
  std::vector<ms::TimePoint> targets_{learning};
  ms::Duration period_{}, lead_{}, works_{}, fails_{};
};
