#include "timing/simulated_display.hpp"

#include <algorithm>

using namespace std::chrono_literals;
using mainspring::to_seconds;
using mainspring::detail::FramePlan;
using mainspring::detail::PresentTimes;

Simulation::Result Simulation::run(std::int64_t frames) {
  const TimePoint first_shown = shown_.back();
  const TimePoint first_start = last_start_;
  double waited = 0;
  double predicted = 0;
  std::vector<Duration> leads;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    const TimePoint before = last_start_;
    run_frame();
    const double gap = to_seconds(last_start_ - before);
    leads.push_back(shown_.back() - last_start_);
    waited += gap * (gap / 2 + to_seconds(leads.back()));
    predicted += std::chrono::abs(expected_ - shown_.back()) < period / 4 ? 1 : 0;
  }
  std::nth_element(leads.begin(), leads.begin() + frames / 2, leads.end());
  const auto count = static_cast<double>(frames);
  const double seconds = to_seconds(last_start_ - first_start);
  return {1 - count * to_seconds(period) / to_seconds(shown_.back() - first_shown), count / seconds,
          Duration{std::llround(1e9 * waited / seconds)}, leads[leads.size() / 2],
          predicted / count};
}

Simulation::Duration Simulation::up_to(Duration most) {
  return most * static_cast<std::int64_t>(random_() % 1024) / 1024;
}

Simulation::TimePoint Simulation::refresh_before(TimePoint time, Duration every) const {
  return time - (time - phase_) % every;
}

/// When no more than `most` frames wait to be shown.
Simulation::TimePoint Simulation::queue_has_room(std::size_t most) const {
  return shown_[shown_.size() - 1 - most];
}

FramePlan Simulation::wait_for_start(TimePoint& due) {
  due = now_;
  while (!usual_loop) {
    deliver_messages();
    const FramePlan plan = schedule_.next(
        {.frame_rate = frame_rate,
         .just_in_time = just_in_time,
         .clock = wait == Wait::for_callback
                      ? static_cast<mainspring::detail::DisplayClock*>(&compositor_clock_)
                      : &swap_clock_,
         .refresh_rate = reported_rate,
         // On Wayland only presentation feedback tells the monitor.
         .monitor = wait != Wait::for_callback || clock == TrueClock::right ? monitor_ : 0,
         .main_visible = visible,
         .any_visible = visible},
        now_);
    if (plan.start <= now_) {
      expected_ = schedule_.began(plan, now_);
      frame_time_ = schedule_.advance_time(plan, now_);
      return plan;
    }
    now_ = (due = plan.start) + up_to(60us);
  }
  return {};
}

void Simulation::run_frame() {
  PresentTimes times;
  const FramePlan plan = wait_for_start(times.due);
  times.oldest_input = last_start_ = now_;
  on_frame(plan);

  const Duration work = cpu();
  now_ += work / 2;
  if (wait == Wait::in_next_draw && visible && queue_has_room(depth - 1) > now_) {
    now_ = queue_has_room(depth - 1) + up_to(jitter);
  }
  times.updated = now_ += work / 2;
  if (!visible) return;
  gpu_done_ = std::max(gpu_done_, now_) + gpu;
  if (plan.measure_gpu) times.gpu_wait = gpu_done_ - std::exchange(now_, gpu_done_);
  times.drawn = now_;
  present(plan, times);
  deliver_messages();
  if (!usual_loop) reported_misses += schedule_.presented(plan, times);
}

void Simulation::present(const FramePlan& plan, PresentTimes& times) {
  now_ = std::max({now_, plan.present_at, last_callback_});
  times.frame = ++presents_;
  times.began = now_;
  if (wait == Wait::for_callback) {
    deliver_messages();
    compositor_clock_.on_commit(times.frame, now_);
  }

  const Duration needed = deadline + up_to(deadline_jitter) + extra_deadline();
  const Duration every = period / swaps_a_refresh;
  const TimePoint before = shown_.back();
  const TimePoint room = wait == Wait::in_swap && depth > 0 ? queue_has_room(depth - 1) : now_;
  const TimePoint earliest = std::max(std::max(now_, gpu_done_) + needed, before + every);
  shown_.push_back(wait == Wait::never ? now_
                   : variable          ? earliest
                                       : refresh_before(earliest - 1ns, every) + every);
  shown_.pop_front();

  TimePoint released = wait == Wait::in_swap && depth == 0 ? shown_.back() : room;
  if (wait == Wait::in_next_draw && fetches_early && !usual_loop)
    released = queue_has_room(depth - 1);
  if (wait == Wait::for_callback) announce(times.frame, before, needed);
  times.returned = now_ = released > now_ ? released + up_to(jitter) : now_ + up_to(30us);
}

/// Sends what a compositor says of the frame that was just committed.
void Simulation::announce(std::uint64_t frame, TimePoint shown_before, Duration needed) {
  const TimePoint shown = shown_.back();
  const TimePoint sent = callback == Callback::at_refresh ? shown
                         : callback == Callback::at_deadline
                             ? shown - needed
                             : std::max({now_, shown_before, shown - period});
  last_callback_ = sent + up_to(jitter);
  callbacks_.push_back(
      {last_callback_, frame, callback == Callback::at_once ? shown_before : sent});
  if (clock == TrueClock::absent) return;
  const TimePoint stamp = clock == TrueClock::frozen        ? phase_
                          : clock == TrueClock::wrong_phase ? shown + period * 2 / 5
                                                            : shown;
  feedback_.push_back({shown + up_to(jitter), frame, stamp});
}

void Simulation::deliver_messages() {
  for (; !callbacks_.empty() && callbacks_.front().arrives <= now_; callbacks_.pop_front()) {
    const auto& [arrives, frame, stamp] = callbacks_.front();
    compositor_clock_.on_callback(frame, static_cast<std::uint32_t>(stamp.time_since_epoch() / 1ms),
                                  arrives);
  }
  for (; !feedback_.empty() && feedback_.front().arrives <= now_; feedback_.pop_front()) {
    const Duration stated = variable                         ? 0ns
                            : clock == TrueClock::wrong_rate ? period * 5 / 6
                                                             : period;
    compositor_clock_.on_feedback(
        {.time = feedback_.front().stamp, .period = stated, .frame = feedback_.front().frame},
        now_);
  }
}

std::optional<Simulation::Vblank> Simulation::poll() {
  if (clock == TrueClock::absent || clock == TrueClock::frozen) return std::nullopt;
  const Duration every = clock == TrueClock::wrong_rate ? period * 6 / 5 : period;
  const Duration shift = clock == TrueClock::wrong_phase ? period * 2 / 5 : 0ns;
  TimePoint vblank = refresh_before(now_ - shift, every) + shift;
  if (variable && clock == TrueClock::right) {
    vblank = last_vblank_;
    for (const TimePoint shown : shown_) vblank = shown <= now_ ? shown : vblank;
  }
  if (vblank <= last_vblank_) return std::nullopt;
  vblanks_ += static_cast<std::uint64_t>(
      std::max<std::int64_t>(1, (vblank - last_vblank_ + every / 8) / every));
  last_vblank_ = vblank;
  return Vblank{.time = vblank + up_to(60us), .counter = vblanks_};
}
