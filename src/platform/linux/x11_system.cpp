#include <fmt/format.h>

#include <cstdlib>

#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/scope.hpp"
#include "platform/linux/systems.hpp"
#include "platform/linux/x11_clipboard.hpp"

// After ours, whose names its macros would replace.
#include <X11/Xlib.h>

// Weak, so that we also link with a GLFW that was built without X11.
extern "C" {
[[gnu::weak]] Display* glfwGetX11Display();
[[gnu::weak]] ::Window glfwGetX11Window(GLFWwindow* window);
}

namespace mainspring::detail {
namespace {

// Xlib allows no return from here, and by default calls exit() under our live threads.
[[noreturn]] int on_lost_connection(Display* /*display*/) {
  log::library(log::Level::critical, "The connection to the X server was lost.");
  std::_Exit(EXIT_FAILURE);
}

class X11Window final : public NativeWindow {
 public:
  explicit X11Window(GLFWwindow* window) : window_(glfwGetX11Window(window)) {}

  [[nodiscard]] NativeHandles handles() const override {
    return {WindowSystem::x11, display_, window_};
  }

  [[nodiscard]] RefreshSource find_refresh_source() const override {
    for (const char* name :
         {"GLX_EXT_swap_control", "GLX_MESA_swap_control", "GLX_SGI_swap_control"}) {
      if (glfwExtensionSupported(name) == GLFW_TRUE) return RefreshSource::swap_returns;
    }
    return RefreshSource::none;
  }

  // The driver reads the connection for its replies, and so moves events from the socket into
  // Xlib's queue. Thread 0 polls only the socket, and would sleep on them.
  void after_gl_calls() noexcept override {
    if (XEventsQueued(display_, QueuedAfterReading) > 0) glfwPostEmptyEvent();
  }

 private:
  Display* display_ = glfwGetX11Display();
  ::Window window_;
};

class X11System final : public NativeSystem {
 public:
  X11System() : replaced_handler_(XSetIOErrorHandler(on_lost_connection)) {}
  ~X11System() override { XSetIOErrorHandler(replaced_handler_); }

  void hint_window(const WindowOptions& options) override {
    glfwWindowHintString(GLFW_X11_CLASS_NAME, options.app_id.c_str());
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, options.app_id.c_str());
  }

  [[nodiscard]] std::unique_ptr<NativeWindow> attach(GLFWwindow* window,
                                                     const WindowOptions& /*options*/,
                                                     std::function<void()> /*uncovered*/) override {
    return std::make_unique<X11Window>(window);
  }

  // GLFW's own read blocks thread 0 for ever if the owner hangs.
  void fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                       const std::stop_token& stop) override {
    XSync(glfwGetX11Display(), False);  // The server must know of our own last write.
    const TimePoint deadline = Clock::now() + clipboard_timeout;
    reads_.async(global_queue(Priority::blocking),
                 [=, own_stop = reads_.stop_token(),
                  name = std::string{XDisplayString(glfwGetX11Display())}] {
                   answer(read_x11_clipboard(name, deadline, [&] {
                     return stop.stop_requested() || own_stop.stop_requested();
                   }));
                 });
  }

 private:
  XIOErrorHandler replaced_handler_;
  Scope reads_;
};

}  // namespace

std::unique_ptr<NativeSystem> make_x11_system() {
  if (glfwGetX11Display == nullptr) {
    throw PlatformError(
        "This GLFW was built without X11, and Wayland needs GLFW 3.4 or later. Use another build.");
  }
  return std::make_unique<X11System>();
}

}  // namespace mainspring::detail
