// A desktop of its own, with one monitor and a window manager that grants every request. GLFW's
// null platform is no substitute, because it spins in its wait.

#include <algorithm>
#include <utility>

#include "backends/headless/offscreen.hpp"

namespace mainspring {
namespace {

constexpr Size screen{1920, 1080};

class HeadlessWindow final : public BackendWindow {
 public:
  /// `contexts` lists those of the open windows.
  HeadlessWindow(const WindowOptions& options, WindowHost host,
                 std::vector<const GlContext*>& contexts)
      : host_(host),
        contexts_(contexts),
        maximized_(options.maximized),
        windowed_size_(options.size) {
    if (options.gl.api == GlApi::none) return;
    context_ = detail::make_offscreen(options.gl, {size_.width, size_.height},
                                      contexts.empty() ? nullptr : contexts.front());
    contexts.push_back(context_.get());
  }
  ~HeadlessWindow() override { std::erase(contexts_, context_.get()); }

  [[nodiscard]] WindowState first_state() const override {
    return {.size = size_,
            .framebuffer = {size_.width, size_.height},
            .position = Position{},
            .focused = true,
            .maximized = maximized_};
  }
  void apply(const WindowChanges& changes) override;
  [[nodiscard]] GlContext* context() override { return context_.get(); }

 private:
  void place(const WindowChanges& changes);

  const WindowHost host_;
  std::vector<const GlContext*>& contexts_;
  std::unique_ptr<GlContext> context_;
  bool minimized_ = false;
  bool maximized_;
  Size windowed_size_;
  Size size_ = maximized_ ? screen : windowed_size_;
  SizeLimits limits_;
  std::optional<Fullscreen> fullscreen_;
};

void HeadlessWindow::apply(const WindowChanges& changes) {
  if (changes.position) host_.emit(WindowMoved{changes.position->x, changes.position->y});
  if (changes.focus) host_.emit(WindowFocused{true});
  if (changes.pointer) host_.emit(MouseMoved{changes.pointer->x, changes.pointer->y});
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
  host_.emit(FramebufferResized{size.width, size.height});
  host_.emit(WindowResized{size.width, size.height});
}

void HeadlessWindow::place(const WindowChanges& changes) {
  windowed_size_ = changes.size.value_or(windowed_size_);
  limits_ = changes.limits.value_or(limits_);
  if (changes.fullscreen) {
    const bool was = std::exchange(fullscreen_, *changes.fullscreen).has_value();
    if (was != fullscreen_.has_value()) host_.emit(WindowFullscreen{!was});
  }
  if (!changes.placement) return;
  const bool minimize = changes.placement == WindowChanges::Placement::minimized;
  const bool maximize = changes.placement == WindowChanges::Placement::maximized;
  const bool was_minimized = std::exchange(minimized_, minimize);
  if (was_minimized != minimize) host_.emit(WindowMinimized{minimize});
  if ((maximize || !(minimize || was_minimized)) &&
      std::exchange(maximized_, maximize) != maximize) {
    host_.emit(WindowMaximized{maximize});
  }
}

class HeadlessBackend final : public Backend {
 public:
  explicit HeadlessBackend(BackendHost host) {
    const VideoMode mode{{screen.width, screen.height}, 60};
    host.set_monitors(
        {{.id = 1, .name = "headless", .work_size = screen, .mode = mode, .modes = {mode}}});
  }

 private:
  std::unique_ptr<BackendWindow> open_window(const WindowOptions& options,
                                             WindowHost host) override {
    return std::make_unique<HeadlessWindow>(options, host, contexts_);
  }
  void wait_events(TimePoint deadline) override {
    if (woken_.wait_until(deadline)) woken_.reset();
  }
  void wake() noexcept override { woken_.set(); }
  [[nodiscard]] bool supports(Feature /*feature*/) const override { return true; }
  void write_clipboard(const std::string& text) override { clipboard_ = text; }
  void read_clipboard(const std::function<void(ClipboardText)>& answer,
                      const std::stop_token& /*stop*/) override {
    answer({.text = clipboard_});
  }

  detail::Signal woken_;
  std::vector<const GlContext*> contexts_;
  std::string clipboard_;
};

}  // namespace

std::unique_ptr<Platform> Platform::headless() { return make<HeadlessBackend>(); }

}  // namespace mainspring
