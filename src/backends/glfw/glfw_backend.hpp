#pragma once

#include <optional>

#include "backends/glfw/gamepad_tracker.hpp"
#include "backends/glfw/glfw_layout.hpp"
#include "backends/glfw/glfw_monitors.hpp"
#include "platform/native/native.hpp"

namespace mainspring::detail {

class GlfwWindow;

class GlfwBackend final : public Backend {
 public:
  explicit GlfwBackend(BackendHost host);
  ~GlfwBackend() override;

  [[nodiscard]] bool supports(Feature feature) const override;

  // For its windows, which list themselves here while they are open.
  std::vector<GlfwWindow*> windows;
  [[nodiscard]] WindowSystem system() const noexcept { return display_.system; }
  [[nodiscard]] const GlfwMonitors& screens() const noexcept { return monitors_; }
  /// The window whose context a new one shares objects with, or null. The hints must be set.
  [[nodiscard]] GLFWwindow* shared_context();
  /// Reads the monitors again, because one of them or its mode has changed.
  void refresh_monitors();
  void gained_focus() noexcept { has_keymap_ = gained_focus_ = true; }

 private:
  /// GLFW itself, from `glfwInit` to `glfwTerminate`.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  std::unique_ptr<BackendWindow> open_window(const WindowOptions& options,
                                             WindowHost host) override;
  void wait_events(TimePoint deadline) override;
  void wake() noexcept override { native_->wake(); }
  [[nodiscard]] bool dialogs_need_thread_0() const override {
    return system() == WindowSystem::win32 || system() == WindowSystem::cocoa;
  }
  void start_gamepads(const GamepadOptions& options) override;
  void write_clipboard(const std::string& text) override;
  void read_clipboard(const std::function<void(ClipboardText)>& answer,
                      const std::stop_token& stop) override;
  [[nodiscard]] std::vector<const char*> vulkan_extensions() const override;

  void poll_gamepads();
  void pass_on_drop(std::uintptr_t window, const Paths& paths);

  const BackendHost host_;
  Library library_;
  const NativeHandles display_ = native_handles_of(nullptr);
  std::unique_ptr<NativeSystem> native_;
  GlfwMonitors monitors_;
  GLFWwindow* root_ = nullptr;
  std::optional<GamepadTracker> gamepads_;
  TimePoint gamepads_due_ = never;
  bool monitors_changed_ = false;
  GlfwLayout layout_;
  bool has_keymap_ = system() != WindowSystem::wayland;
  bool gained_focus_ = false;
};

}  // namespace mainspring::detail
