#include "platform/glfw/glfw_window.hpp"

#include <fmt/format.h>

#include <utility>

#include "platform/checks.hpp"

// Opening a window, its events and its context. Changes to it are in glfw_window_changes.cpp.
namespace mainspring::detail {
namespace {

void hint(int name, bool value) { glfwWindowHint(name, value ? GLFW_TRUE : GLFW_FALSE); }

void hint_context(const GlOptions& gl) {
  if (gl.api == GlApi::none) return glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_CLIENT_API, gl.api == GlApi::es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, gl.major);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, gl.minor);
  if (gl.api != GlApi::es && std::pair{gl.major, gl.minor} >= std::pair{3, 2}) {
    glfwWindowHint(GLFW_OPENGL_PROFILE,
                   gl.api == GlApi::core ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_COMPAT_PROFILE);
  }
  glfwWindowHint(GLFW_SAMPLES, gl.samples);
  glfwWindowHint(GLFW_DEPTH_BITS, gl.depth_bits);
  glfwWindowHint(GLFW_STENCIL_BITS, gl.stencil_bits);
  hint(GLFW_SRGB_CAPABLE, gl.srgb);
  hint(GLFW_OPENGL_DEBUG_CONTEXT, gl.debug);
}

}  // namespace

GLFWimage as_glfw_image(const Picture& picture) {
  // GLFW copies the pixels and does not write to them.
  auto* const bytes = const_cast<Color*>(picture.pixels.data())->data();
  return {picture.size.width, picture.size.height, bytes};
}

void GlfwWindow::create() {
  const WindowOptions& wanted = options();
  const bool has_context = wanted.gl.api != GlApi::none;
  glfwDefaultWindowHints();
  hint(GLFW_VISIBLE, false);
  hint(GLFW_RESIZABLE, wanted.resizable);
  hint(GLFW_DECORATED, wanted.decorated);
  hint(GLFW_MAXIMIZED, wanted.maximized);
  hint(GLFW_TRANSPARENT_FRAMEBUFFER, wanted.transparent);
  hint_context(wanted.gl);
  platform_.system().hint_window(wanted);

  const GlfwErrors errors;
  handle_ = glfwCreateWindow(wanted.size.width, wanted.size.height, wanted.title.c_str(), nullptr,
                             has_context ? platform_.shared_context() : nullptr);
  if (handle_ != nullptr) return;
  if (has_context) throw_no_context(wanted.gl, errors.description);
  throw PlatformError(fmt::format("Could not open a window: {}.", errors.description));
}

WindowState GlfwWindow::open() {
  create();
  glfwSetWindowUserPointer(handle_, this);
  try {
    native_ = platform_.system().attach(handle_, options(), [weak = weak_from_this()](auto data) {
      if (const auto window = weak.lock()) window->inject(data);
    });
  } catch (...) {
    destroy();
    throw;
  }
  input_.emplace(handle_, [this](EventData data) { emit(data); });
  set_callbacks();

  glfwGetWindowSize(handle_, &now_.size.width, &now_.size.height);
  glfwGetFramebufferSize(handle_, &now_.framebuffer.width, &now_.framebuffer.height);
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  now_.scale = static_cast<double>(scale);
  now_.maximized = options().maximized;
  if (supports(Feature::position)) {
    Position& position = now_.position.emplace();
    glfwGetWindowPos(handle_, &position.x, &position.y);
  }
  follow_monitor();
  return now_;
}

void GlfwWindow::set_callbacks() {
  glfwSetWindowCloseCallback(handle_, [](GLFWwindow* in) { of(in).emit(WindowClose{}); });
  glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* in) {
    of(in).native_->on_exposed();
    of(in).emit(WindowExposed{});
  });
  glfwSetWindowSizeCallback(handle_, [](GLFWwindow* in, int width, int height) {
    of(in).report(WindowResized{width, height});
  });
  glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* in, int width, int height) {
    of(in).report(FramebufferResized{width, height});
  });
  glfwSetWindowPosCallback(handle_, [](GLFWwindow* in, int x, int y) {
    of(in).report(WindowMoved{x, y});
    of(in).follow_monitor();
  });
  glfwSetWindowContentScaleCallback(handle_, [](GLFWwindow* in, float scale, float /*in_y*/) {
    of(in).report(WindowRescaled{static_cast<double>(scale)});
  });
  glfwSetWindowFocusCallback(handle_, [](GLFWwindow* in, int focused) {
    of(in).report(WindowFocused{focused == GLFW_TRUE});
  });
  glfwSetWindowIconifyCallback(handle_, [](GLFWwindow* in, int minimized) {
    of(in).report(WindowMinimized{minimized == GLFW_TRUE});
  });
  glfwSetWindowMaximizeCallback(handle_, [](GLFWwindow* in, int maximized) {
    of(in).report(WindowMaximized{maximized == GLFW_TRUE});
  });
}

void GlfwWindow::report(EventData data) {
  const WindowState before = now_;
  now_.apply(Event{data, id(), {}});
  if (now_ != before) emit(data);
}

void GlfwWindow::follow_monitor() {
  set_refresh_rate(platform_.screens().refresh_rate(centre()));
  // GLFW also ends fullscreen by itself, when the monitor is unplugged.
  report(WindowFullscreen{glfwGetWindowMonitor(handle_) != nullptr});
}

std::optional<Position> GlfwWindow::centre() const {
  if (!now_.position) return std::nullopt;
  return Position{now_.position->x + now_.size.width / 2, now_.position->y + now_.size.height / 2};
}

void GlfwWindow::destroy() noexcept {
  glfwSetWindowRefreshCallback(handle_, nullptr);
  native_.reset();
  glfwDestroyWindow(std::exchange(handle_, nullptr));
  input_.reset();
}

void GlfwWindow::bind_context() {
  const GlfwErrors errors;
  glfwMakeContextCurrent(handle_);
  if (errors.code != GLFW_NO_ERROR) {
    throw PlatformError(fmt::format("Could not make the context current: {}.", errors.description));
  }
  if (!swap_interval_) source_ = native_->find_refresh_source();
}

void GlfwWindow::swap(bool vsync) {
  // With frame callbacks the wait is ours, because that of the driver has no timeout.
  const int interval = vsync && source_ == RefreshSource::swap_returns ? 1 : 0;
  if (std::exchange(swap_interval_, interval) != interval) glfwSwapInterval(interval);
  native_->swap(handle_);
}

}  // namespace mainspring::detail
