#pragma once

#include "support/report.hpp"

/// Loads 200 MB of textures and 30 shaders behind a loading screen.
void compare_loading(Report& report);
