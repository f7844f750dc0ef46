#pragma once

#include <mutex>

#include "app/gl_role.hpp"
#include "timing/recent.hpp"

namespace mainspring::detail {

/// Gathers `FrameStatistics`. The frame thread writes, and any thread reads.
class FrameMeter {
 public:
  void frame(TimePoint start, Duration update) noexcept {
    const std::lock_guard lock{lock_};
    if (samples_.totals.frames++ > 0) samples_.frame.add(start - last_start_);
    last_start_ = start;
    samples_.update.add(update);
  }

  void swap(const FinishedFrame& presented, std::uint64_t missed, Pacer& pacer) noexcept {
    const std::lock_guard lock{lock_};
    ++samples_.totals.swaps;
    samples_.totals.missed_refreshes += missed;
    samples_.draw.add(presented.drawing);
    const PresentTimes& times = presented.times;
    if (times.oldest_input != never)
      samples_.input_to_swap.add(times.returned - times.oldest_input);
    while (const auto latency = pacer.take_latency()) samples_.input_to_picture.add(*latency);
    if (presented.plan.target > times.due) samples_.lead.add(presented.plan.target - times.due);

    const Forecast forecast = pacer.forecast();
    samples_.totals.clock = pacer.clock_kind();
    samples_.totals.refresh_period = forecast.locked ? forecast.period : Duration{};
    samples_.totals.fell_back = pacer.is_resting();
  }

  [[nodiscard]] FrameStatistics read() const {
    std::unique_lock lock{lock_};
    const Samples copy = samples_;
    lock.unlock();
    FrameStatistics statistics = copy.totals;
    statistics.frame = copy.frame.percentiles();
    statistics.update = copy.update.percentiles();
    statistics.draw = copy.draw.percentiles();
    statistics.input_to_swap = copy.input_to_swap.percentiles();
    statistics.input_to_picture = copy.input_to_picture.percentiles();
    statistics.lead = copy.lead.percentiles();
    return statistics;
  }

 private:
  struct Samples {
    FrameStatistics totals;
    Recent<1024> frame, update, draw, input_to_swap, input_to_picture, lead;
  };

  mutable SpinLock lock_;  // Guards the rest.
  Samples samples_;
  TimePoint last_start_;
};

}  // namespace mainspring::detail
