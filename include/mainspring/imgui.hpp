#pragma once

// `mainspring::imgui`: Dear ImGui 1.92 or later, in every thread mode.

#include <imgui.h>

#include <memory>

#include "mainspring/app/application.hpp"

namespace mainspring {

namespace detail {
class ImGuiInput;
class ImGuiPainter;
struct ImGuiTexture;
}  // namespace detail

/// A picture for `ImGui::Image`, from `ImGuiOverlay::upload`. Copies share it. It may be dropped at
/// any time, also in a frame that shows it.
class ImGuiImage {
 public:
  ImGuiImage() = default;
  explicit operator bool() const noexcept { return texture_ != nullptr; }

  [[nodiscard]] ImVec2 size() const noexcept;

 private:
  friend class ImGuiOverlay;
  std::shared_ptr<detail::ImGuiTexture> texture_;
};

/// `push_overlay<ImGuiOverlay>()` is all the set-up. From the next frame on, any `on_step` or
/// `on_update` may call ImGui. It draws in the main window, after every layer's update.
///
/// It makes the ImGui context, which can be configured as soon as it is pushed. Window positions
/// are not saved unless `ImGui::GetIO().IniFilename` is set. All of it is for the frame thread.
class ImGuiOverlay final : public Layer {
 public:
  /// Throws `UsageError` if an ImGui context exists already, or if the window has no GL.
  ImGuiOverlay();
  ~ImGuiOverlay() override;

  /// Whether the input that ImGui wants is kept from the layers below. Turn it off while the
  /// pointer is over a viewport of the program's own. Releases always get through.
  void set_capture(bool capture) noexcept { capture_ = capture; }

  /// The image can be shown at once, even in `split`.
  [[nodiscard]] ImGuiImage upload(Picture picture);
  /// What to pass to ImGui for `image`, in this frame.
  [[nodiscard]] ImTextureRef use(const ImGuiImage& image);

 private:
  void on_event(Event& event) override;
  void on_frame_start(Frame& frame) override;
  void on_frame_end(Frame& frame) override;
  void follow_window();
  void follow_cursor();
  void plan_next_frame(const Frame& frame);

  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
  std::shared_ptr<detail::ImGuiInput> input_;
  std::unique_ptr<detail::ImGuiPainter> painter_;
  bool capture_ = true;
  float scale_ = 1;
  ImGuiMouseCursor cursor_ = ImGuiMouseCursor_Arrow;

  // For drawing on demand.
  int unsettled_frames_ = 3;
  Duration unsettled_until_{};
  bool tooltip_may_come_ = false;
  Timer wake_;
};

/// An overlay that shows frame times, input latency, missed refreshes, queue depths, recent events
/// and the log. Push it after an `ImGuiOverlay`, or it throws `UsageError`.
class Inspector final : public Layer {
 public:
  Inspector();
  ~Inspector() override;

 private:
  struct History;

  void on_event(Event& event) override;
  void on_update(Frame& frame) override;

  std::unique_ptr<History> history_;
};

}  // namespace mainspring
