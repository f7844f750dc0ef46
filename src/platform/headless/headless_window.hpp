#pragma once

#include <optional>

#include "platform/headless/headless_platform.hpp"
#include "platform/headless/offscreen.hpp"

namespace mainspring::detail {

class HeadlessWindow : public Window {
 public:
  static constexpr Size screen{1920, 1080};

  HeadlessWindow(HeadlessPlatform& platform, const WindowOptions& options)
      : Window(platform, options), platform_(platform) {}

  [[nodiscard]] const Offscreen* context() const noexcept { return context_.get(); }

 protected:
  WindowState open() override;
  void apply(const WindowChanges& changes) override;
  void destroy() noexcept override { context_.reset(); }

  void bind_context() override { context_->bind(); }
  void unbind_context() noexcept override { context_->unbind(); }
  [[nodiscard]] GlFunction find_function(const char* name) const override {
    return context_->find_function(name);
  }
  void prepare(PixelSize framebuffer) override { context_->resize(framebuffer); }
  // With nothing to hold it back, the driver would queue frames without end.
  void swap(bool /*vsync*/) override { context_->finish(); }

 private:
  void place(const WindowChanges& changes);

  HeadlessPlatform& platform_;
  std::unique_ptr<Offscreen> context_;

  // Only for thread 0.
  Size windowed_size_;
  Size size_;
  SizeLimits limits_;
  bool minimized_ = false;
  bool maximized_ = false;
  std::optional<Fullscreen> fullscreen_;
};

}  // namespace mainspring::detail
