#pragma once

#include <string>

/// Runs the pacer and the usual loop on the random display of that seed. Returns what the pacer did
/// wrong, with a description of the display, or nothing.
[[nodiscard]] std::string fault_on_random_display(unsigned seed);
