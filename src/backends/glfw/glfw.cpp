#include "backends/glfw/glfw.hpp"

#include <utility>

#include "mainspring/core/log.hpp"

namespace mainspring::detail {
namespace {

constinit thread_local GlfwErrors* innermost = nullptr;

}  // namespace

GlfwErrors::GlfwErrors() noexcept : outer_(std::exchange(innermost, this)) {}

GlfwErrors::~GlfwErrors() { innermost = outer_; }

void GlfwErrors::on_error(int code, const char* description) {
  if (innermost == nullptr) return log::library(log::Level::warn, "GLFW: {}", description);
  if (innermost->code != GLFW_NO_ERROR) return;
  innermost->code = code;
  innermost->description = description;
}

}  // namespace mainspring::detail
