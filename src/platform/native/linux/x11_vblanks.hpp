#pragma once

#include <memory>

#include "timing/display_clock.hpp"

namespace mainspring::detail {

/// The vblanks of the monitor that shows most of an X11 window, from the Present extension. The
/// first poll opens a connection of its own, which must be closed before the window is.
[[nodiscard]] std::unique_ptr<Vblanks> make_x11_vblanks(const char* display_name,
                                                        std::uintptr_t window);

}  // namespace mainspring::detail
