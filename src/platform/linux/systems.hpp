#pragma once

#include "platform/glfw/native.hpp"

// CMake defines MAINSPRING_X11 and MAINSPRING_WAYLAND for the libraries that it finds.
namespace mainspring::detail {

[[nodiscard]] std::unique_ptr<NativeSystem> make_x11_system();
[[nodiscard]] std::unique_ptr<NativeSystem> make_wayland_system();

}  // namespace mainspring::detail
