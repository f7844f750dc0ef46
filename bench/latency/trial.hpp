#pragma once

#include <string>

#include "support/report.hpp"

/// One run of one loop, on a display of its own.
struct Trial {
  std::string display = "wayland";  ///< A kind of tests/rig/with-display.
  std::string loop = "frame";
  std::string work = "2";
  int hertz = 60;  ///< Only sway's can change.
  int busy_processes = 0;
  int seconds = 4;
  /// "count" shows how many presses it has had, "game" is `Game`, and "pointer" follows the
  /// pointer.
  std::string program = "count";
};

/// Gives "input_to_present_mean", "input_to_present_p99", "missed_refreshes", and the lead in the
/// tenth second and the last one, as "lead_at_10_s" and "lead_at_end". The game also gives
/// "input_to_full_speed" and "uneven_steps".
[[nodiscard]] Figures run_trial(const Trial& trial);

/// A trial takes more processes of this program. Returns nothing unless this is one of them.
[[nodiscard]] std::optional<int> play_part(const std::vector<std::string>& arguments);
