#pragma once

#include <optional>

#include "platform/glfw/glfw_input.hpp"
#include "platform/glfw/glfw_platform.hpp"

namespace mainspring::detail {

[[nodiscard]] GLFWimage as_glfw_image(const Picture& picture);

class GlfwWindow final : public Window {
 public:
  GlfwWindow(GlfwPlatform& platform, const WindowOptions& options)
      : Window(platform, options), platform_(platform) {}

  // Thread 0, while it is open.
  static GlfwWindow& of(GLFWwindow* handle) {
    return *static_cast<GlfwWindow*>(glfwGetWindowUserPointer(handle));
  }
  [[nodiscard]] GLFWwindow* handle() const noexcept { return handle_; }
  [[nodiscard]] GlfwInput& input() noexcept { return *input_; }
  /// Takes the refresh rate of the monitor that it is on now.
  void follow_monitor();

 private:
  WindowState open() override;
  void apply(const WindowChanges& changes) override;
  void destroy() noexcept override;

  void bind_context() override;
  void unbind_context() noexcept override { glfwMakeContextCurrent(nullptr); }
  [[nodiscard]] GlFunction find_function(const char* name) const override {
    return glfwGetProcAddress(name);
  }
  void before_gl_calls() noexcept override { native_->before_gl_calls(); }
  bool wait_for_display() override { return native_->wait_for_display(); }
  void swap(bool vsync) override;
  void after_gl_calls() noexcept override { native_->after_gl_calls(); }

  [[nodiscard]] NativeHandles handles() const override { return native_->handles(); }
  [[nodiscard]] std::uint64_t make_vulkan_surface(void* instance) const override;
  [[nodiscard]] RefreshSource refresh_source() const override { return source_; }
  [[nodiscard]] Shown last_shown() const override { return native_->last_shown(); }
  [[nodiscard]] bool is_covered() const override { return hidden_ || native_->is_covered(); }

  void create();
  void set_callbacks();
  void report(EventData data);
  void apply_looks(const WindowChanges& changes);
  void apply_geometry(const WindowChanges& changes);
  void enter_fullscreen(const Fullscreen& fullscreen);
  void leave_fullscreen();
  [[nodiscard]] std::optional<Position> centre() const;

  GlfwPlatform& platform_;
  GLFWwindow* handle_ = nullptr;
  std::unique_ptr<NativeWindow> native_;

  // Only for thread 0.
  std::optional<GlfwInput> input_;
  WindowState now_;       // As emitted, which is ahead of what the program has seen.
  WindowState windowed_;  // Where it goes back to from fullscreen.

  std::atomic<bool> hidden_{false};  // By the program. Thread 0 writes it.

  // Written by the thread that has the context.
  std::optional<int> swap_interval_;
  std::atomic<RefreshSource> source_{RefreshSource::none};
};

}  // namespace mainspring::detail
