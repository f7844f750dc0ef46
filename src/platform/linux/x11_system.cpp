#include <optional>
#include <utility>

#include "mainspring/core/log.hpp"
#include "platform/linux/systems.hpp"
#include "platform/linux/x11_drops.hpp"
#include "platform/linux/x11_owner.hpp"
#include "platform/linux/x11_reader.hpp"

// Weak, so that we also link with a GLFW that was built without X11.
extern "C" {
[[gnu::weak]] Display* glfwGetX11Display();
[[gnu::weak]] ::Window glfwGetX11Window(GLFWwindow* window);
}

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

class X11Window final : public NativeWindow {
 public:
  X11Window(GLFWwindow* window, X11Drops& drops, NativeSystem::Inject inject)
      : window_(glfwGetX11Window(window)), drops_(drops) {
    drops_.windows.emplace(window_, std::move(inject));
  }
  ~X11Window() override { drops_.windows.erase(window_); }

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

  void swap(GLFWwindow* window) override {
    if (!X11Errors::connection_is_lost()) glfwSwapBuffers(window);
  }

  // The driver reads the connection for its replies, and so moves events from the socket into
  // Xlib's queue. Thread 0 polls only the socket, and would sleep on them.
  void after_gl_calls() noexcept override {
    if (XEventsQueued(display_, QueuedAfterReading) > 0) glfwPostEmptyEvent();
  }

 private:
  Display* display_ = glfwGetX11Display();
  ::Window window_;
  X11Drops& drops_;
};

class X11System final : public NativeSystem {
 public:
  // The errors of the last answers to other programs must come while we still ignore them.
  ~X11System() override { XSync(display_, False); }

  [[nodiscard]] bool dialogs_need_thread_0() const override { return false; }

  // GLFW's wait would spin on the dead socket.
  void wait_events(TimePoint deadline) override {
    if (!X11Errors::connection_is_lost()) return NativeSystem::wait_events(deadline);
    if (reported_loss_) Signal{}.wait_until(std::min(deadline, Clock::now() + 1ms));
  }

  void after_events() override {
    if (X11Errors::connection_is_lost() && !std::exchange(reported_loss_, true)) {
      throw PlatformError("The connection to the X server was lost.");
    }
    drops_.read_new();
  }

  void hint_window(const WindowOptions& options) override {
    glfwWindowHintString(GLFW_X11_CLASS_NAME, options.app_id.c_str());
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, options.app_id.c_str());
  }

  [[nodiscard]] std::unique_ptr<NativeWindow> attach(GLFWwindow* window,
                                                     const WindowOptions& /*options*/,
                                                     Inject inject) override {
    return std::make_unique<X11Window>(window, drops_, std::move(inject));
  }

  void write_clipboard(const std::string& text) override {
    try {
      if (!owner_) owner_.emplace(display_name_);
      owner_->offer(text);
    } catch (const PlatformError& error) {
      log::library(log::Level::error, "The clipboard could not be set. {}", error.what());
    }
  }

  void fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                       const std::stop_token& stop) override {
    transfers_.read_clipboard(
        [this](const TransferLimits& limits) {
          return X11Reader{display_name_, limits}.clipboard();
        },
        answer, stop);
  }

 private:
  Display* const display_ = glfwGetX11Display();
  const std::string display_name_ = XDisplayString(display_);
  X11Errors errors_{display_};
  bool reported_loss_ = false;
  std::optional<X11Owner> owner_;  // From the first copy on.
  Transfers transfers_;
  X11Drops drops_{display_, transfers_};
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
