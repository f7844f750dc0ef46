#include <fmt/format.h>

#include "platform/glfw/glfw_window.hpp"

// GLFW declares this only after Vulkan's header, which we do not want to need. On 64-bit systems
// and others alike, an instance is a pointer, a surface is 64 bits and a result is an int.
extern "C" int glfwCreateWindowSurface(void* instance, GLFWwindow* window, const void* allocator,
                                       std::uint64_t* surface);

namespace mainspring::detail {

std::uint64_t GlfwWindow::make_vulkan_surface(void* instance) const {
  const GlfwErrors errors;
  std::uint64_t surface = 0;
  if (const int result = glfwCreateWindowSurface(instance, handle_, nullptr, &surface);
      result != 0) {
    throw PlatformError(fmt::format(
        "Could not make a Vulkan surface: {} (VkResult {}). Enable each of vulkan_extensions() in "
        "the instance.",
        errors.description, result));
  }
  return surface;
}

}  // namespace mainspring::detail
