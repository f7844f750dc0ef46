#include "mainspring/timing/statistics.hpp"

#include <fmt/format.h>

namespace mainspring {

std::string to_string(const FrameStatistics& statistics) {
  const auto ms = [](Duration time) { return to_seconds(time) * 1e3; };
  const auto row = [&](std::string_view name, const Percentiles& times) {
    if (times.samples == 0) return fmt::format("\n{:<17}{:>8}", name, "none");
    return fmt::format("\n{:<17}{:8.2f}{:8.2f}{:8.2f}{:8.2f}", name, ms(times.p50), ms(times.p95),
                       ms(times.p99), ms(times.worst));
  };
  const Duration period = statistics.refresh_period;
  return fmt::format(
             "{} frames, {} swaps, {} missed refreshes\nclock: {}{}{}\n{:<17}{:>8}{:>8}{:>8}{:>8}",
             statistics.frames, statistics.swaps, statistics.missed_refreshes,
             name_of(statistics.clock),
             period > Duration{} ? fmt::format(", {:.3f} Hz", 1 / to_seconds(period)) : "",
             statistics.fell_back ? ", fallen back to the usual loop" : "", "ms", "p50", "p95",
             "p99", "worst") +
         row("frame", statistics.frame) + row("update", statistics.update) +
         row("draw", statistics.draw) + row("lead", statistics.lead) +
         row("input to swap", statistics.input_to_swap) +
         row("input to picture", statistics.input_to_picture);
}

}  // namespace mainspring
