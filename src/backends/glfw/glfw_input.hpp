#pragma once

#include <array>
#include <functional>

#include "backends/glfw/glfw.hpp"
#include "mainspring/events/event.hpp"
#include "mainspring/platform/window_options.hpp"
#include "platform/click_counter.hpp"

namespace mainspring::detail {

/// The keyboard, the pointer and the cursor of one window. Thread 0.
class GlfwInput {
 public:
  GlfwInput(GLFWwindow* window, std::function<void(EventData)> emit);
  GlfwInput(const GlfwInput&) = delete;
  GlfwInput& operator=(const GlfwInput&) = delete;
  ~GlfwInput();

  void set_cursor(const Cursor& cursor);
  void set_mode(CursorMode mode);
  void warp(Point to);

  /// Whether moves are being ignored until the events that are under way have been read.
  [[nodiscard]] bool skips_moves() const noexcept { return skips_moves_; }
  void after_events();

 private:
  void on_key(int key, int scancode, int action, int modifiers);
  [[nodiscard]] Modifiers held_modifiers() const;
  void on_move(Point to);
  void on_button(int button, int action, int modifiers);
  void skip_stale_moves();

  GLFWwindow* window_;
  std::function<void(EventData)> emit_;
  Point pointer_;
  bool continuous_ = false;  // Whether the next move follows on from `pointer_`.
  bool skips_moves_ = false;
  ClickCounter clicks_;
  GLFWcursor* cursor_ = nullptr;
};

}  // namespace mainspring::detail
