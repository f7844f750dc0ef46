#pragma once

#include <memory>

#include "core/windows/win32.hpp"
#include "timing/display_clock.hpp"

namespace mainspring::detail {

/// The vblanks of the monitor that shows most of the window. The first poll starts a thread.
[[nodiscard]] std::unique_ptr<Vblanks> make_monitor_vblanks(HWND window);
/// Those of the desktop compositor. They are silent while the window is off the primary monitor.
[[nodiscard]] std::unique_ptr<Vblanks> make_compositor_vblanks(HWND window);

}  // namespace mainspring::detail
