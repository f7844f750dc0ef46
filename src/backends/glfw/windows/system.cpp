#include "backends/glfw/glfw.hpp"

// GLFW's header for it would bring in windows.h.
extern "C" void* glfwGetWin32Window(GLFWwindow* window);

namespace mainspring::detail {

void prepare_glfw() {}

NativeHandles native_handles_of(GLFWwindow* window) {
  return {WindowSystem::win32, nullptr,
          window != nullptr ? reinterpret_cast<std::uintptr_t>(glfwGetWin32Window(window)) : 0};
}

}  // namespace mainspring::detail
