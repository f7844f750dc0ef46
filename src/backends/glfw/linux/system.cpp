#include <cstdlib>

#include "backends/glfw/glfw.hpp"
#include "backends/glfw/linux/drop_guard.hpp"

// Weak, so that we also link with a GLFW that was built without one of the two systems.
extern "C" {
[[gnu::weak]] void* glfwGetX11Display();
[[gnu::weak]] unsigned long glfwGetX11Window(GLFWwindow* window);
[[gnu::weak]] void* glfwGetWaylandDisplay();
[[gnu::weak]] void* glfwGetWaylandWindow(GLFWwindow* window);
}

namespace mainspring::detail {
namespace {

constinit bool on_wayland = false;

}  // namespace

void prepare_glfw() {
#if MAINSPRING_GLFW_3_4
#ifdef MAINSPRING_WAYLAND
  const char* const name = std::getenv("WAYLAND_DISPLAY");  // NOLINT(concurrency-mt-unsafe)
  on_wayland =
      name != nullptr && *name != '\0' && glfwPlatformSupported(GLFW_PLATFORM_WAYLAND) == GLFW_TRUE;
  if (on_wayland) guard_drops();
#endif
  // Left to itself, GLFW prints noise as it tries Wayland where there is none.
  glfwInitHint(GLFW_PLATFORM, on_wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
#endif
}

NativeHandles native_handles_of(GLFWwindow* window) {
  if (on_wayland) {
    return {WindowSystem::wayland, glfwGetWaylandDisplay(),
            window != nullptr ? reinterpret_cast<std::uintptr_t>(glfwGetWaylandWindow(window)) : 0};
  }
  if (glfwGetX11Display == nullptr) {
    throw PlatformError(
        "This GLFW was built without X11, and Wayland needs GLFW 3.4 or later. Use another build.");
  }
  return {WindowSystem::x11, glfwGetX11Display(), window != nullptr ? glfwGetX11Window(window) : 0};
}

}  // namespace mainspring::detail
