#pragma once

#include <optional>

#include "backends/glfw/glfw_backend.hpp"
#include "backends/glfw/glfw_input.hpp"

namespace mainspring::detail {

[[nodiscard]] GLFWimage as_glfw_image(const Picture& picture);

class GlfwWindow final : public BackendWindow, GlContext {
 public:
  GlfwWindow(GlfwBackend& backend, const WindowOptions& options, WindowHost host);
  ~GlfwWindow() override;

  [[nodiscard]] GlContext* context() override { return has_context_ ? this : nullptr; }
  [[nodiscard]] NativeHandles handles() const override { return native_handles_of(handle_); }

  static GlfwWindow& of(GLFWwindow* handle) {
    return *static_cast<GlfwWindow*>(glfwGetWindowUserPointer(handle));
  }
  [[nodiscard]] GLFWwindow* handle() const noexcept { return handle_; }
  [[nodiscard]] GlfwInput& input() noexcept { return *input_; }
  [[nodiscard]] const WindowHost& host() const noexcept { return host_; }
  /// Takes the refresh rate of the monitor that it is on now.
  void follow_monitor();

 private:
  [[nodiscard]] WindowState first_state() const override { return now_; }
  void apply(const WindowChanges& changes) override;
  [[nodiscard]] std::uint64_t make_vulkan_surface(void* instance) const override;

  void bind() override;
  void unbind() noexcept override { glfwMakeContextCurrent(nullptr); }
  [[nodiscard]] Window::GlFunction find_function(const char* name) const override {
    return glfwGetProcAddress(name);
  }
  void swap(bool wait_for_vsync) override;
  [[nodiscard]] bool has_vsync() const override;

  void set_callbacks();
  void report(const EventData& data);
  void apply_looks(const WindowChanges& changes);
  void apply_geometry(const WindowChanges& changes);
  void enter_fullscreen(const Fullscreen& fullscreen);
  void leave_fullscreen();
  [[nodiscard]] std::optional<Position> centre() const;

  GlfwBackend& backend_;
  const WindowHost host_;
  const bool has_context_;
  GLFWwindow* const handle_;

  // Only for thread 0.
  std::optional<GlfwInput> input_;
  WindowState now_;       // As emitted, which is ahead of what the program has seen.
  WindowState windowed_;  // Where it goes back to from fullscreen.

  std::optional<bool> waits_for_vsync_;  // For the thread that has the context.
};

}  // namespace mainspring::detail
