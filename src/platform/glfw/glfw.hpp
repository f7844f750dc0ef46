#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string>

/// 1 from GLFW 3.4 on, which can choose its window system when it starts.
#define MAINSPRING_GLFW_3_4 (GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304)

namespace mainspring::detail {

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
