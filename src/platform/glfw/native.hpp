#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mainspring/platform/platform.hpp"
#include "platform/glfw/glfw.hpp"
#include "platform/window_access.hpp"

// What GLFW leaves to each window system. One folder for each operating system implements it.
namespace mainspring::detail {

/// The calls that mirror `Window`'s have their meaning and their threads.
class NativeWindow {
 public:
  virtual ~NativeWindow() = default;

  [[nodiscard]] virtual NativeHandles handles() const = 0;
  /// Asked once, with the context current.
  [[nodiscard]] virtual RefreshSource find_refresh_source() const {
    return RefreshSource::swap_returns;
  }

  virtual bool wait_for_display() { return true; }
  virtual void before_gl_calls() noexcept {}
  virtual void swap(GLFWwindow* window) { glfwSwapBuffers(window); }
  virtual void after_gl_calls() noexcept {}
  virtual void hide(GLFWwindow* window) { glfwHideWindow(window); }
  /// The system wants a new picture. Thread 0.
  virtual void on_exposed() {}
  [[nodiscard]] virtual WindowAccess::Shown last_shown() const { return {}; }
  [[nodiscard]] virtual bool is_covered() const { return false; }
};

/// It lives between `glfwInit` and `glfwTerminate`. Thread 0, unless a call says otherwise.
class NativeSystem {
 public:
  /// For a loop of the system's own, which GLFW's wait does not return from.
  struct NestedLoop {
    /// Serves the main queue. If it returns true, call it again soon: no `wake` will come.
    std::function<bool()> serve;
    std::function<bool()> is_quitting;
  };

  static void before_init();
  /// The advice for when `glfwInit` fails.
  [[nodiscard]] static const char* no_display_advice();
  [[nodiscard]] static std::unique_ptr<NativeSystem> create(const NestedLoop& nested);
  virtual ~NativeSystem() = default;

  [[nodiscard]] virtual std::vector<Feature> missing_features() const { return {}; }
  /// Whether a context can be shared only while no thread has it current.
  [[nodiscard]] virtual bool needs_root_context() const { return false; }

  /// Whether a native dialog must run on thread 0. It then pumps our events itself.
  [[nodiscard]] virtual bool dialogs_need_thread_0() const { return true; }

  /// Handles events, after waiting for one until the deadline. By default it is GLFW's wait.
  virtual void wait_events(TimePoint deadline);
  /// Ends that wait. Any thread.
  virtual void wake() noexcept { glfwPostEmptyEvent(); }
  /// GLFW has just handled events. Throws `PlatformError` if the connection is lost.
  virtual void after_events() {}

  virtual void hint_window(const WindowOptions& /*options*/) {}
  /// Sends an event of one window that GLFW does not. Any thread, also after that has closed.
  using Inject = std::function<void(EventData)>;
  [[nodiscard]] virtual std::unique_ptr<NativeWindow> attach(GLFWwindow* window,
                                                             const WindowOptions& options,
                                                             Inject inject) = 0;

  virtual void write_clipboard(const std::string& text);
  /// By default it asks GLFW, and answers at once.
  virtual void fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                               const std::stop_token& stop);
};

}  // namespace mainspring::detail
