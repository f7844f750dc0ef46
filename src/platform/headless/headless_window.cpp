#include "platform/headless/headless_window.hpp"

#include <algorithm>
#include <utility>

#include "platform/window_changes.hpp"

namespace mainspring::detail {

WindowState HeadlessWindow::open() {
  windowed_size_ = options().size;
  maximized_ = options().maximized;
  size_ = maximized_ ? screen : windowed_size_;
  const PixelSize pixels{size_.width, size_.height};
  if (options().gl.api != GlApi::none) {
    context_ = Offscreen::create(options().gl, pixels, platform_.shared_context());
  }
  return {.size = size_,
          .framebuffer = pixels,
          .position = Position{},
          .focused = true,
          .maximized = maximized_};
}

void HeadlessWindow::apply(const WindowChanges& changes) {
  if (changes.position) emit(WindowMoved{changes.position->x, changes.position->y});
  if (changes.focus) emit(WindowFocused{true});
  if (changes.pointer) emit(MouseMoved{changes.pointer->x, changes.pointer->y});
  place(changes);

  const Size smallest = limits_.smallest.value_or(Size{1, 1});
  const Size largest = limits_.largest.value_or(Size{largest_window_side, largest_window_side});
  Size size = maximized_ ? screen : windowed_size_;
  size = {std::clamp(size.width, smallest.width, largest.width),
          std::clamp(size.height, smallest.height, largest.height)};
  if (fullscreen_) {
    const auto& mode = fullscreen_->mode;
    size = mode ? Size{mode->size.width, mode->size.height} : screen;
  }
  if (std::exchange(size_, size) == size) return;
  emit(FramebufferResized{size.width, size.height});
  emit(WindowResized{size.width, size.height});
}

void HeadlessWindow::place(const WindowChanges& changes) {
  windowed_size_ = changes.size.value_or(windowed_size_);
  limits_ = changes.limits.value_or(limits_);
  if (changes.fullscreen) {
    const bool was = std::exchange(fullscreen_, *changes.fullscreen).has_value();
    if (was != fullscreen_.has_value()) emit(WindowFullscreen{!was});
  }
  if (!changes.placement) return;
  const bool minimize = changes.placement == WindowChanges::Placement::minimized;
  const bool maximize = changes.placement == WindowChanges::Placement::maximized;
  const bool was_minimized = std::exchange(minimized_, minimize);
  if (was_minimized != minimize) emit(WindowMinimized{minimize});
  if ((maximize || !(minimize || was_minimized)) &&
      std::exchange(maximized_, maximize) != maximize) {
    emit(WindowMaximized{maximize});
  }
}

}  // namespace mainspring::detail
