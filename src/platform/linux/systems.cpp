#include "platform/linux/systems.hpp"

#include <cstdlib>

#include "platform/linux/wayland_drop_guard.hpp"

namespace mainspring::detail {
namespace {

[[maybe_unused]] bool is_set(const char* variable) {
  const char* const value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): only read.
  return value != nullptr && *value != '\0';
}

}  // namespace

void NativeSystem::before_init() {
#if MAINSPRING_GLFW_3_4
  // Left to itself, GLFW prints noise as it tries Wayland where there is none.
  bool wayland = false;
#ifdef MAINSPRING_WAYLAND
  wayland = is_set("WAYLAND_DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_WAYLAND) == GLFW_TRUE;
  if (wayland) DropGuard::install();
#endif
  glfwInitHint(GLFW_PLATFORM, wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
#endif
}

const char* NativeSystem::no_display_advice() {
  return "Set DISPLAY or WAYLAND_DISPLAY, or run headless (the option `headless`, which is "
         "--headless with ms::Flags).";
}

std::unique_ptr<NativeSystem> NativeSystem::create(const NestedLoop& /*nested*/) {
#if MAINSPRING_GLFW_3_4 && defined(MAINSPRING_WAYLAND)
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return make_wayland_system();
#endif
#ifdef MAINSPRING_X11
  return make_x11_system();
#else
  throw PlatformError("This build of Mainspring has no X11. Build it where Xlib is installed.");
#endif
}

}  // namespace mainspring::detail
