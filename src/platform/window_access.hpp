#pragma once

#include "mainspring/platform/window.hpp"

namespace mainspring::detail {

/// What the frame loop needs of a window beyond the public interface.
struct WindowAccess {
  using Shown = Window::Shown;

  static bool has_context(const Window& window) { return window.options_.gl.api != GlApi::none; }
  static bool is_transparent(const Window& window) { return window.options_.transparent; }
  static bool is_ready(const Window& window) { return window.ready_; }
  static void apply_pending(Window& window) { window.apply_pending(); }
  static void acknowledge(Window& window, const Event& event) { window.acknowledge(event); }
  static void set_state(Window& window, const WindowState& state) {
    const std::lock_guard lock{window.state_lock_};
    window.state_ = state;
  }
  /// For the program it is closed from now on, though draws that are under way still use it.
  static void mark_closed(Window& window) { window.closed_ = true; }

  static void prepare(Window& window, PixelSize framebuffer) { window.prepare(framebuffer); }
  static bool wait_for_display(Window& window) { return window.wait_for_display(); }
  static void swap(Window& window, bool vsync) { window.swap(vsync); }
  static void before_gl_calls(Window& window) { window.before_gl_calls(); }
  static void after_gl_calls(Window& window) { window.after_gl_calls(); }
  static RefreshSource refresh_source(const Window& window) { return window.refresh_source(); }
  static Shown last_shown(const Window& window) { return window.last_shown(); }
  static bool is_covered(const Window& window) { return window.is_covered(); }
};

}  // namespace mainspring::detail
