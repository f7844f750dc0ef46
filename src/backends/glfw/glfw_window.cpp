#include "backends/glfw/glfw_window.hpp"

#include <fmt/format.h>

#include <utility>

#include "platform/checks.hpp"

// GLFW declares this only after Vulkan's header, which we do not want to need. On 64-bit systems
// and others alike, an instance is a pointer, a surface is 64 bits and a result is an int.
extern "C" int glfwCreateWindowSurface(void* instance, GLFWwindow* window, const void* allocator,
                                       std::uint64_t* surface);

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

void hint_system(WindowSystem system, const WindowOptions& wanted) {
  glfwWindowHintString(GLFW_X11_CLASS_NAME, wanted.app_id.c_str());
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, wanted.app_id.c_str());
#if MAINSPRING_GLFW_3_4
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, wanted.app_id.c_str());
#endif
  // On Wayland the compositor decides, and GLFW would spend a request on asking.
  hint(GLFW_FOCUS_ON_SHOW, system != WindowSystem::wayland);
  hint(GLFW_OPENGL_FORWARD_COMPAT,
       system == WindowSystem::cocoa && wanted.gl.api == GlApi::core && wanted.gl.major >= 3);
}

GLFWwindow* create_window(GlfwBackend& backend, const WindowOptions& wanted) {
  const bool has_context = wanted.gl.api != GlApi::none;
  glfwDefaultWindowHints();
  hint(GLFW_VISIBLE, false);
  hint(GLFW_RESIZABLE, wanted.resizable);
  hint(GLFW_DECORATED, wanted.decorated);
  hint(GLFW_MAXIMIZED, wanted.maximized);
  hint(GLFW_TRANSPARENT_FRAMEBUFFER, wanted.transparent);
  hint_context(wanted.gl);
  hint_system(backend.system(), wanted);

  const GlfwErrors errors;
  GLFWwindow* const window =
      glfwCreateWindow(wanted.size.width, wanted.size.height, wanted.title.c_str(), nullptr,
                       has_context ? backend.shared_context() : nullptr);
  if (window != nullptr) return window;
  if (has_context) throw_no_context(wanted.gl, errors.description);
  throw PlatformError(fmt::format("Could not open a window: {}.", errors.description));
}

}  // namespace

GLFWimage as_glfw_image(const Picture& picture) {
  // GLFW copies the pixels and does not write to them.
  auto* const bytes = const_cast<Color*>(picture.pixels.data())->data();
  return {picture.size.width, picture.size.height, bytes};
}

GlfwWindow::GlfwWindow(GlfwBackend& backend, const WindowOptions& options, WindowHost host)
    : backend_(backend),
      host_(host),
      has_context_(options.gl.api != GlApi::none),
      handle_(create_window(backend, options)) {
  backend_.windows.push_back(this);
  glfwSetWindowUserPointer(handle_, this);
  input_.emplace(handle_, [this](const EventData& data) { host_.emit(data); });
  set_callbacks();

  glfwGetWindowSize(handle_, &now_.size.width, &now_.size.height);
  glfwGetFramebufferSize(handle_, &now_.framebuffer.width, &now_.framebuffer.height);
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  now_.scale = static_cast<double>(scale);
  now_.maximized = options.maximized;
  if (backend_.supports(Feature::position)) {
    Position& position = now_.position.emplace();
    glfwGetWindowPos(handle_, &position.x, &position.y);
  }
  follow_monitor();
}

void GlfwWindow::set_callbacks() {
  glfwSetWindowCloseCallback(handle_, [](GLFWwindow* in) { of(in).host_.emit(WindowClose{}); });
  glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* in) { of(in).host_.emit(WindowExposed{}); });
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
    if (focused == GLFW_TRUE) of(in).backend_.gained_focus();
    of(in).report(WindowFocused{focused == GLFW_TRUE});
  });
  glfwSetWindowIconifyCallback(handle_, [](GLFWwindow* in, int minimized) {
    of(in).report(WindowMinimized{minimized == GLFW_TRUE});
  });
  glfwSetWindowMaximizeCallback(handle_, [](GLFWwindow* in, int maximized) {
    of(in).report(WindowMaximized{maximized == GLFW_TRUE});
  });
}

void GlfwWindow::report(const EventData& data) {
  const WindowState before = now_;
  now_.apply(Event{data, no_window, {}});
  if (now_ != before) host_.emit(data);
}

void GlfwWindow::follow_monitor() {
  const auto* const screen = centre() ? backend_.screens().find(std::nullopt, centre()) : nullptr;
  host_.set_monitor(screen != nullptr ? screen->monitor.id : 0,
                    backend_.screens().refresh_rate(centre()));
  // GLFW also ends fullscreen by itself, when the monitor is unplugged.
  report(WindowFullscreen{glfwGetWindowMonitor(handle_) != nullptr});
}

std::optional<Position> GlfwWindow::centre() const {
  if (!now_.position) return std::nullopt;
  return Position{now_.position->x + now_.size.width / 2, now_.position->y + now_.size.height / 2};
}

GlfwWindow::~GlfwWindow() {
  std::erase(backend_.windows, this);
  glfwDestroyWindow(handle_);
}

std::uint64_t GlfwWindow::make_vulkan_surface(void* instance) const {
  const GlfwErrors errors;
  std::uint64_t surface = 0;
  const int result = glfwCreateWindowSurface(instance, handle_, nullptr, &surface);
  if (result == 0) return surface;
  throw PlatformError(fmt::format(
      "Could not make a Vulkan surface: {} (VkResult {}). Enable each of vulkan_extensions() in "
      "the instance.",
      errors.description, result));
}

void GlfwWindow::bind() {
  const GlfwErrors errors;
  glfwMakeContextCurrent(handle_);
  if (errors.code != GLFW_NO_ERROR) {
    throw PlatformError(fmt::format("Could not make the context current: {}.", errors.description));
  }
}

void GlfwWindow::swap(bool wait_for_vsync) {
  if (std::exchange(waits_for_vsync_, wait_for_vsync) != wait_for_vsync)
    glfwSwapInterval(wait_for_vsync ? 1 : 0);
  glfwSwapBuffers(handle_);
}

bool GlfwWindow::has_vsync() const {
  for (const char* name :
       {"GLX_EXT_swap_control", "GLX_MESA_swap_control", "GLX_SGI_swap_control"}) {
    if (glfwExtensionSupported(name) == GLFW_TRUE) return true;
  }
  return backend_.system() != WindowSystem::x11;
}

}  // namespace mainspring::detail
