#pragma once

#include <optional>

#include "platform/gamepad_tracker.hpp"
#include "platform/glfw/event_wait.hpp"
#include "platform/glfw/glfw_monitors.hpp"

namespace mainspring::detail {

class GlfwPlatform final : public Platform, EventWait::Listener {
 public:
  explicit GlfwPlatform(const std::shared_ptr<EventWait>& wait);
  ~GlfwPlatform() override;

  [[nodiscard]] std::vector<const char*> vulkan_extensions() const override;

  // For its windows, on thread 0.
  [[nodiscard]] NativeSystem& system() const noexcept { return *system_; }
  [[nodiscard]] const GlfwMonitors& screens() const noexcept { return monitors_; }
  /// The window whose context a new one shares objects with, or null. The hints must be set.
  [[nodiscard]] GLFWwindow* shared_context();
  /// Reads the monitors again, because one of them or its mode has changed.
  void refresh_monitors();

 private:
  /// GLFW itself, from `glfwInit` to `glfwTerminate`.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  [[nodiscard]] std::shared_ptr<Window> make_window(const WindowOptions& options) override;
  void start_gamepads(const GamepadOptions& options) override;
  void write_clipboard(const std::string& text) override;
  void fetch_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop) override;

  TimePoint next_poll() override;
  void after_events() override;
  void poll_gamepads();

  Library library_;
  std::shared_ptr<EventWait> wait_;
  std::unique_ptr<NativeSystem> system_;
  GlfwMonitors monitors_;
  GLFWwindow* root_ = nullptr;
  std::optional<GamepadTracker> gamepads_;
  TimePoint gamepads_due_ = never;
  bool monitors_changed_ = false;
};

}  // namespace mainspring::detail
