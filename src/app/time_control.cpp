#include "app/time_control.hpp"

#include <fmt/format.h>

#include <mutex>

namespace mainspring::detail {

void check(const Timing& timing) {
  const auto check_rate = [](double rate, const char* name, const char* also) {
    if (rate >= 1e-3 && rate <= 1e6) return;
    throw UsageError(
        fmt::format("A {} of {} is out of range. Use 0.001 to 1000000{}.", name, rate, also));
  };
  if (timing.frame_rate.value_or(0) != 0) {
    check_rate(timing.frame_rate.value_or(0), "frame_rate", ", or 0 for no limit");
  }
  check_rate(timing.step_rate, "step_rate", "");
  if (!(timing.time_scale >= 0 && timing.time_scale <= 1000)) {
    throw UsageError(
        fmt::format("A time scale of {} is out of range. Use 0 to 1000.", timing.time_scale));
  }
}

TimeControl::TimeControl(const Options& options, Control& control, const Queue& frame_queue,
                         const FrameLedger& ledger)
    : control_(control),
      frame_queue_(frame_queue),
      ledger_(ledger),
      steps_(options.step_rate, options.catch_up),
      timing_{options.frame_rate, options.on_demand, options.step_rate} {}

Timing TimeControl::read() const {
  const std::lock_guard lock{lock_};
  return timing_;
}

void TimeControl::apply(const Timing& changed) {
  if (changed == timing_) return;
  {
    const std::lock_guard lock{lock_};
    timing_ = changed;
  }
  steps_.set_rate(changed.step_rate);
  steps_.set_speed(changed.paused ? 0 : changed.time_scale);
  control_.replan(changed.on_demand);
}

}  // namespace mainspring::detail
