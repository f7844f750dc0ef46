#include "core/overloaded.hpp"
#include "mainspring/platform/window.hpp"

namespace mainspring {

void WindowState::apply(const Event& event) {
  const detail::Overloaded apply_data{
      [&](const WindowResized& now) {
        size = {now.width, now.height};
      },
      [&](const FramebufferResized& now) {
        framebuffer = {now.width, now.height};
      },
      [&](const WindowMoved& now) {
        position = Position{now.x, now.y};
      },
      [&](const WindowRescaled& now) { scale = now.scale; },
      [&](const WindowFocused& now) { focused = now.focused; },
      [&](const WindowMinimized& now) { minimized = now.minimized; },
      [&](const WindowMaximized& now) { maximized = now.maximized; },
      [&](const WindowFullscreen& now) { fullscreen = now.fullscreen; },
      [](const auto& /*other*/) {}};
  std::visit(apply_data, event.data);
}

}  // namespace mainspring
