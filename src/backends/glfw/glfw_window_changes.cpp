#include <array>

#include "backends/glfw/glfw_window.hpp"

namespace mainspring::detail {

void GlfwWindow::apply(const WindowChanges& changes) {
  apply_looks(changes);
  apply_geometry(changes);
  if (changes.cursor) input_->set_cursor(*changes.cursor);
  if (changes.cursor_mode) input_->set_mode(*changes.cursor_mode);
  if (changes.pointer) input_->warp(*changes.pointer);
  if (changes.focus) glfwFocusWindow(handle_);
  if (changes.attention) glfwRequestWindowAttention(handle_);
}

void GlfwWindow::apply_looks(const WindowChanges& changes) {
  const auto set = [this](int attribute, std::optional<bool> value) {
    if (value) glfwSetWindowAttrib(handle_, attribute, *value ? GLFW_TRUE : GLFW_FALSE);
  };
  set(GLFW_RESIZABLE, changes.resizable);
  set(GLFW_DECORATED, changes.decorated);
  set(GLFW_FLOATING, changes.floating);
#if MAINSPRING_GLFW_3_4
  set(GLFW_MOUSE_PASSTHROUGH, changes.click_through);
#endif
  if (changes.title) glfwSetWindowTitle(handle_, changes.title->c_str());
  if (changes.opacity) glfwSetWindowOpacity(handle_, static_cast<float>(*changes.opacity));
  if (changes.icon) {
    std::vector<GLFWimage> images;
    for (const Picture& picture : *changes.icon) images.push_back(as_glfw_image(picture));
    glfwSetWindowIcon(handle_, static_cast<int>(images.size()), images.data());
  }
}

void GlfwWindow::apply_geometry(const WindowChanges& changes) {
  if (changes.limits) {
    const Size free{GLFW_DONT_CARE, GLFW_DONT_CARE};
    const Size smallest = changes.limits->smallest.value_or(free);
    const Size largest = changes.limits->largest.value_or(free);
    const Size aspect = changes.limits->aspect.value_or(free);
    glfwSetWindowSizeLimits(handle_, smallest.width, smallest.height, largest.width,
                            largest.height);
    glfwSetWindowAspectRatio(handle_, aspect.width, aspect.height);
  }

  // In fullscreen, a size and a position are those to go back to.
  const bool was_fullscreen = glfwGetWindowMonitor(handle_) != nullptr;
  if (!was_fullscreen) windowed_ = now_;
  windowed_.size = changes.size.value_or(windowed_.size);
  if (changes.position) windowed_.position = changes.position;
  if (!was_fullscreen) {
    if (changes.size) glfwSetWindowSize(handle_, changes.size->width, changes.size->height);
    if (changes.position) glfwSetWindowPos(handle_, changes.position->x, changes.position->y);
  }

  if (changes.visible) *changes.visible ? glfwShowWindow(handle_) : glfwHideWindow(handle_);
  if (changes.fullscreen && *changes.fullscreen) {
    enter_fullscreen(**changes.fullscreen);
  } else if (changes.fullscreen && was_fullscreen) {
    leave_fullscreen();
  }
  if (changes.placement) {
    static const std::array calls{glfwIconifyWindow, glfwMaximizeWindow, glfwRestoreWindow};
    calls.at(static_cast<std::size_t>(*changes.placement))(handle_);
  }

  // On Wayland GLFW makes such changes itself, and calls back for only some of them.
  if (!backend_.supports(Feature::position) &&
      (changes.size || changes.fullscreen || changes.visible)) {
    WindowResized size;
    glfwGetWindowSize(handle_, &size.width, &size.height);
    report(size);
  }
}

void GlfwWindow::enter_fullscreen(const Fullscreen& fullscreen) {
  const auto* const screen = backend_.screens().find(fullscreen.monitor, centre());
  if (screen == nullptr) return;
  const VideoMode mode = fullscreen.mode.value_or(screen->monitor.mode);
  // A borderless window has changed no mode, so it need not go away when it loses focus.
  glfwSetWindowAttrib(handle_, GLFW_AUTO_ICONIFY, fullscreen.mode ? GLFW_TRUE : GLFW_FALSE);
  glfwSetWindowMonitor(handle_, screen->handle, 0, 0, mode.size.width, mode.size.height,
                       mode.refresh_rate > 0 ? mode.refresh_rate : GLFW_DONT_CARE);
  backend_.refresh_monitors();
}

void GlfwWindow::leave_fullscreen() {
  const Position position = windowed_.position.value_or(Position{});
  glfwSetWindowMonitor(handle_, nullptr, position.x, position.y, windowed_.size.width,
                       windowed_.size.height, GLFW_DONT_CARE);
  backend_.refresh_monitors();
}

}  // namespace mainspring::detail
