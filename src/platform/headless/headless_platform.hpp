#pragma once

#include "mainspring/platform/platform.hpp"

namespace mainspring::detail {

class Offscreen;

/// A desktop of its own, with one monitor and a window manager that grants every request.
/// GLFW's null platform is no substitute, because it spins in its wait.
class HeadlessPlatform : public Platform {
 public:
  explicit HeadlessPlatform(std::shared_ptr<Wakeup> wakeup);
  ~HeadlessPlatform() override;

  /// The context that a new window shares objects with, or null.
  [[nodiscard]] const Offscreen* shared_context() const;

 protected:
  [[nodiscard]] std::shared_ptr<Window> make_window(const WindowOptions& options) override;
  void write_clipboard(const std::string& text) override { clipboard_ = text; }
  void fetch_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop) override;

 private:
  std::string clipboard_;
};

}  // namespace mainspring::detail
