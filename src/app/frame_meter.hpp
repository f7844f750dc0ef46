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

  void swap(const FinishedFrame& presented, std::uint64_t missed) noexcept {
    const std::lock_guard lock{lock_};
    ++samples_.totals.swaps;
    samples_.totals.missed_refreshes += missed;
    samples_.draw.add(presented.drawing);
    if (presented.oldest_input != never) {
      samples_.input_to_swap.add(presented.times.returned - presented.oldest_input);
    }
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
    return statistics;
  }

 private:
  struct Samples {
    FrameStatistics totals;
    Recent<1024> frame, update, draw, input_to_swap;
  };

  mutable SpinLock lock_;  // Guards the rest.
  Samples samples_;
  TimePoint last_start_;
};

}  // namespace mainspring::detail
