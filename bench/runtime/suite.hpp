#pragma once

#include "support/report.hpp"

void compare_sizes(Report& report);
void compare_imgui(Report& report);
/// The child's half of that: the CPU of a frame of the demo window.
Figures run_imgui(bool ours);
