#pragma once

#include <cstdint>
#include <string>

#include "mainspring/core/named_enum.hpp"
#include "mainspring/core/time.hpp"

namespace mainspring {

/// A summary of the last 1,024 samples. All zero if there are none.
struct Percentiles {
  Duration last{}, p50{}, p95{}, p99{}, worst{};
  std::size_t samples = 0;
};

// clang-format off
/// What tells the library when the display refreshes. docs/pacing.md describes each.
MAINSPRING_NAMED_ENUM(ClockKind, std::uint8_t,
  none, swaps, frame_callbacks, presentation_feedback, x11_present, compositor_vblank,
  monitor_vblank, display_link)
// clang-format on

struct FrameStatistics {
  std::uint64_t frames = 0;
  /// Fewer than `frames` if some were replaced or hidden.
  std::uint64_t swaps = 0;
  /// Refreshes, or slots of the limiter, that passed with no new picture while one was wanted.
  std::uint64_t missed_refreshes = 0;

  ClockKind clock = ClockKind::none;
  /// The display's period, as that clock gives it. Zero until it is known.
  Duration refresh_period{};
  /// Whether just-in-time starts are suspended for now, because they missed too many refreshes.
  bool fell_back = false;

  /// From the start of one frame to that of the next.
  Percentiles frame{};
  /// The hooks, less the draws that ran inside them.
  Percentiles update{};
  /// The draws, the wait for the GPU where it is measured, and not the swap.
  Percentiles draw{};
  /// From the arrival of a frame's oldest input event until its swap returns.
  Percentiles input_to_swap{};
  /// The same until its picture is shown, where the clock tells.
  Percentiles input_to_picture{};
  /// From the start of a frame until the refresh that it aims for.
  Percentiles lead{};

  /// Tasks that wait on each pinned queue. The last includes the loading queue's.
  std::uint64_t main_backlog = 0, frame_backlog = 0, gl_backlog = 0;
};

/// A small table, in milliseconds. A row with no samples says "none".
[[nodiscard]] std::string to_string(const FrameStatistics& statistics);

}  // namespace mainspring
