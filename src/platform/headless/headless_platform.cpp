#include "platform/headless/headless_platform.hpp"

#include "platform/headless/headless_window.hpp"

namespace mainspring {

std::unique_ptr<Platform> Platform::headless() {
  return std::make_unique<detail::HeadlessPlatform>(std::make_shared<Wakeup>());
}

namespace detail {

HeadlessPlatform::HeadlessPlatform(std::shared_ptr<Wakeup> wakeup) : Platform(std::move(wakeup)) {
  const VideoMode mode{{HeadlessWindow::screen.width, HeadlessWindow::screen.height}, 60};
  set_monitors({{.id = 1,
                 .name = "headless",
                 .work_size = HeadlessWindow::screen,
                 .mode = mode,
                 .modes = {mode}}});
}

HeadlessPlatform::~HeadlessPlatform() { shut_down(); }

const Offscreen* HeadlessPlatform::shared_context() const {
  for (const auto& window : windows()) {
    if (const auto* context = static_cast<const HeadlessWindow&>(*window).context()) return context;
  }
  return nullptr;
}

std::shared_ptr<Window> HeadlessPlatform::make_window(const WindowOptions& options) {
  return std::make_shared<HeadlessWindow>(*this, options);
}

void HeadlessPlatform::fetch_clipboard(std::function<void(ClipboardText)> answer,
                                       std::stop_token /*stop*/) {
  answer({.text = clipboard_});
}

}  // namespace detail
}  // namespace mainspring
