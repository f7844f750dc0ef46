#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string>

#include "mainspring/platform/backend.hpp"

/// 1 from GLFW 3.4 on, which can choose its window system when it starts.
#define MAINSPRING_GLFW_3_4 (GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304)

namespace mainspring::detail {

// Each operating system's folder implements these two.

/// Call it before `glfwInit`.
void prepare_glfw();
/// With no window, it gives the system and the display.
[[nodiscard]] NativeHandles native_handles_of(GLFWwindow* window);

/// Stands around each call in which GLFW may handle events. On Wayland it reads a drop there, and
/// linux/drop_guard.cpp puts limits on that.
struct HandlingEvents {
  HandlingEvents() noexcept { now = true; }
  HandlingEvents(const HandlingEvents&) = delete;
  HandlingEvents& operator=(const HandlingEvents&) = delete;
  ~HandlingEvents() { now = false; }

  static inline constinit thread_local bool now = false;
  static inline constinit unsigned drops_begun = 0;
};

/// While one lives, GLFW's errors on this thread are kept for it and not logged.
class GlfwErrors {
 public:
  GlfwErrors() noexcept;
  GlfwErrors(const GlfwErrors&) = delete;
  GlfwErrors& operator=(const GlfwErrors&) = delete;
  ~GlfwErrors();

  static void on_error(int code, const char* description);

  int code = GLFW_NO_ERROR;  ///< Of the first.
  std::string description = "no reason given";

 private:
  GlfwErrors* outer_;
};

}  // namespace mainspring::detail
