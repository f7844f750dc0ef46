#include "mainspring/timing/statistics.hpp"

#include <fmt/format.h>

namespace mainspring {

std::string to_string(const FrameStatistics& statistics) {
  const auto row = [](std::string_view name, const Percentiles& times) {
    const auto ms = [](Duration time) { return to_seconds(time) * 1e3; };
    return fmt::format("\n{:<14}{:8.2f}{:8.2f}{:8.2f}{:8.2f}", name, ms(times.p50), ms(times.p95),
                       ms(times.p99), ms(times.worst));
  };
  return fmt::format("{} frames, {} swaps, {} missed refreshes\n{:<14}{:>8}{:>8}{:>8}{:>8}",
                     statistics.frames, statistics.swaps, statistics.missed_refreshes, "ms", "p50",
                     "p95", "p99", "worst") +
         row("frame", statistics.frame) + row("update", statistics.update) +
         row("draw", statistics.draw) + row("input to swap", statistics.input_to_swap);
}

}  // namespace mainspring
