#pragma once

#include <deque>
#include <functional>
#include <random>

#include "timing/pacer.hpp"

/// A display, a driver and a frame loop, in simulated time.
class Simulation {
 public:
  using Duration = mainspring::Duration;
  using TimePoint = mainspring::TimePoint;
  using Pacer = mainspring::detail::Pacer;
  using Kind = mainspring::detail::FramePlan::Kind;

  struct Result {
    double missed;   ///< The share of refreshes with no new frame.
    double latency;  ///< The mean from an input to its picture, in periods.
  };

  mainspring::RefreshSource source = mainspring::RefreshSource::frame_callbacks;
  Duration period = std::chrono::nanoseconds{16'666'667};
  Duration nominal = period;
  std::size_t depth = 1;  ///< Frames that the driver holds before a swap waits.
  Duration deadline{};    ///< How long before a refresh a frame must be there.
  bool variable = false;  ///< A frame is shown when it comes, but a period apart at least.
  bool blocks = true;
  bool just_in_time = true;
  bool may_run_early = true;
  std::function<Duration()> cpu = [] { return std::chrono::milliseconds{2}; };
  Duration gpu{};

  void set_rate(double hertz, double reported) {
    period = Duration{std::llround(1e9 / hertz)};
    nominal = Duration{std::llround(1e9 / reported)};
  }
  void suspend(Duration time) {
    now_ += time;
    phase_ += period / 3;
  }
  [[nodiscard]] TimePoint now() const { return now_; }

  Result run(int frames) {
    const TimePoint first_shown = last_shown_;
    double waited = 0;
    const TimePoint first_start = last_start_;
    for (int frame = 0; frame < frames; ++frame) {
      const TimePoint before = last_start_;
      run_frame();
      const double gap = mainspring::to_seconds(last_start_ - before);
      waited += gap * (gap / 2 + mainspring::to_seconds(last_shown_ - last_start_));
    }
    const double refreshes = double((last_shown_ - first_shown).count()) / double(period.count());
    return {1 - frames / refreshes, waited / mainspring::to_seconds(last_start_ - first_start) /
                                        mainspring::to_seconds(period)};
  }

 private:
  Duration jitter() { return Duration{random_() % 60'000}; }

  void hear_callback() {
    if (!awaits_callback_ || last_shown_ > now_) return;
    awaits_callback_ = false;
    pacer_.shown(last_shown_ + jitter());
  }

  void run_frame() {
    pacer_.use({source, nominal, just_in_time, may_run_early});
    TimePoint free_since = now_;
    mainspring::detail::FramePlan plan;
    for (;; now_ = (free_since = std::min(plan.start, plan.replan)) + jitter()) {
      hear_callback();
      plan = pacer_.plan(now_);
      if (plan.kind == Kind::limited) plan.start = last_start_ + nominal;
      if (plan.start <= now_) break;
    }
    if (plan.kind != Kind::limited) pacer_.began(plan, now_);
    last_start_ = now_;

    mainspring::detail::SwapTimes times{.due = std::max(plan.start, free_since)};
    times.updated = now_ += cpu();
    gpu_done_ = std::max(gpu_done_, now_) + gpu;
    if (plan.measure_gpu) times.gpu_wait = gpu_done_ - std::exchange(now_, gpu_done_);
    times.drawn = now_;
    swap(times);
    pacer_.swapped(times);
  }

  void swap(mainspring::detail::SwapTimes& times) {
    if (awaits_callback_) now_ = std::max(now_, last_shown_);
    hear_callback();
    times.swap_began = now_;
    awaits_callback_ = source == mainspring::RefreshSource::frame_callbacks;
    if (blocks && depth > 0 && shown_.size() >= depth) {
      now_ = std::max(now_, shown_[shown_.size() - depth]);
    }
    const TimePoint earliest = std::max(std::max(now_, gpu_done_) + deadline, last_shown_ + period);
    const Duration past = (earliest - phase_) % period;
    last_shown_ = variable || past == Duration{} ? earliest : earliest - past + period;
    if (!blocks) last_shown_ = now_;
    if (blocks && depth == 0) now_ = last_shown_;
    shown_.push_back(last_shown_);
    if (shown_.size() > 4) shown_.pop_front();
    times.returned = now_ += jitter();
  }

  Pacer pacer_;
  std::mt19937 random_{7};
  TimePoint now_{std::chrono::hours{1}};
  TimePoint phase_{std::chrono::milliseconds{5}};
  TimePoint last_start_ = now_;
  TimePoint last_shown_ = now_ - std::chrono::seconds{1};
  TimePoint gpu_done_{};
  std::deque<TimePoint> shown_;
  bool awaits_callback_ = false;
};
