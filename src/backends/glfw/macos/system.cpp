#include "backends/glfw/glfw.hpp"

// GLFW's header for it would need the frameworks' headers.
extern "C" void* glfwGetCocoaWindow(GLFWwindow* window);

// Cmd+Q needs nothing here: GLFW turns it into a close request for each window.
namespace mainspring::detail {

void prepare_glfw() {}

NativeHandles native_handles_of(GLFWwindow* window) {
  return {WindowSystem::cocoa, nullptr,
          window != nullptr ? reinterpret_cast<std::uintptr_t>(glfwGetCocoaWindow(window)) : 0};
}

}  // namespace mainspring::detail
