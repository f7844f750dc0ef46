#pragma once

#include <deque>
#include <functional>
#include <random>

#include "timing/frame_schedule.hpp"
#include "timing/swap_clock.hpp"

/// What tells the schedule of the simulated display's refreshes.
enum class Source {
  swap_returns,     ///< Nothing but the presents that wait.
  frame_callbacks,  ///< The time of each picture. A present waits for that of the last.
  feedback,         ///< The same, with the period and a counter.
};

/// A display and a driver in simulated time, under the real `FrameSchedule`.
class Simulation : mainspring::detail::DisplayClock {
 public:
  using Duration = mainspring::Duration;
  using TimePoint = mainspring::TimePoint;

  struct Result {
    double missed;   ///< The share of refreshes with no new frame.
    double latency;  ///< The mean from an input to its picture, in periods.
  };

  Source source = Source::frame_callbacks;
  Duration period = std::chrono::nanoseconds{16'666'667};
  Duration nominal = period;
  std::size_t depth = 1;  ///< Frames that the driver holds before a swap waits.
  Duration deadline{};    ///< How long before a refresh a frame must be there.
  bool variable = false;  ///< A frame is shown when it comes, but a period apart at least.
  bool blocks = true;
  bool just_in_time = true;
  bool may_run_early = true;
  bool visible = true;
  std::optional<double> frame_rate;
  std::uint64_t reported_misses = 0;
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

  std::optional<mainspring::detail::Refresh> next_refresh(
      std::uint64_t last_frame, const mainspring::detail::Forecast& /*now*/) override {
    if (news_.empty() || news_.front().time > now_ || news_.front().frame > last_frame)
      return std::nullopt;
    auto refresh = news_.front();
    news_.pop_front();
    refresh.time += jitter();
    return refresh;
  }

  void run_frame() {
    TimePoint free_since = now_;
    mainspring::detail::FramePlan plan;
    for (;; now_ = (free_since = std::min(plan.start, plan.replan)) + jitter()) {
      plan = schedule_.next(
          {.frame_rate = frame_rate,
           .just_in_time = just_in_time,
           .clock =
               source == Source::swap_returns ? &swap_clock_ : static_cast<DisplayClock*>(this),
           .refresh_rate = 1 / mainspring::to_seconds(nominal),
           .main_visible = visible,
           .any_visible = visible,
           .may_run_early = may_run_early},
          now_);
      if (plan.start <= now_) break;
    }
    schedule_.began(plan, now_);
    last_start_ = now_;

    mainspring::detail::PresentTimes times{.due = std::max(plan.start, free_since)};
    times.updated = now_ += cpu();
    if (!visible) return;
    gpu_done_ = std::max(gpu_done_, now_) + gpu;
    if (plan.measure_gpu) times.gpu_wait = gpu_done_ - std::exchange(now_, gpu_done_);
    times.drawn = now_;
    present(times);
    reported_misses += schedule_.presented(plan, times);
  }

  void present(mainspring::detail::PresentTimes& times) {
    if (source != Source::swap_returns) now_ = std::max(now_, last_shown_);
    times.frame = ++presents_;
    times.began = now_;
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
    if (source != Source::swap_returns)
      news_.push_back({.time = last_shown_, .frame = times.frame});
    if (source == Source::feedback) {
      news_.back().period = period;
      news_.back().counter = static_cast<std::uint64_t>((last_shown_ - phase_) / period);
    }
    times.returned = now_ += jitter();
  }

  mainspring::detail::FrameSchedule schedule_;
  mainspring::detail::SwapClock swap_clock_;
  std::mt19937 random_{7};
  TimePoint now_{std::chrono::hours{1}};
  TimePoint phase_{std::chrono::milliseconds{5}};
  TimePoint last_start_ = now_;
  TimePoint last_shown_ = now_ - std::chrono::seconds{1};
  TimePoint gpu_done_{};
  std::deque<TimePoint> shown_;
  std::uint64_t presents_ = 0;
  std::deque<mainspring::detail::Refresh> news_;
};
