#include <algorithm>
#include <array>

#include "imgui/input.hpp"
#include "imgui/painter.hpp"

static_assert(IMGUI_VERSION_NUM >= 19200, "mainspring::imgui needs Dear ImGui 1.92 or later.");

#include "mainspring/dispatch/detail/tape.hpp"

namespace mainspring {
namespace {

using namespace std::chrono_literals;

ImGuiContext* make_context(const Application& app) {
  if (ImGui::GetCurrentContext() != nullptr) {
    throw UsageError("An ImGui context exists already. Push one ImGuiOverlay, and let it make it.");
  }
  if (app.options().window.gl.api == GlApi::none) {
    throw UsageError("ImGuiOverlay draws with OpenGL, and this window has GlApi::none.");
  }
  IMGUI_CHECKVERSION();
  return ImGui::CreateContext();
}

}  // namespace

ImVec2 ImGuiImage::size() const noexcept {
  if (!texture_) return {};
  return {static_cast<float>(texture_->key.Width), static_cast<float>(texture_->key.Height)};
}

ImGuiOverlay::ImGuiOverlay()
    : context_(make_context(app()), ImGui::DestroyContext),
      input_(std::make_shared<detail::ImGuiInput>(app())),
      painter_(std::make_unique<detail::ImGuiPainter>(app())) {
  ImGuiIO& io = ImGui::GetIO();
  io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
  io.IniFilename = nullptr;  // A replay must start from the layout that its recording did.
}

ImGuiOverlay::~ImGuiOverlay() = default;

ImGuiImage ImGuiOverlay::upload(Picture picture) {
  ImGuiImage image;
  image.texture_ = painter_->upload(std::move(picture));
  return image;
}

ImTextureRef ImGuiOverlay::use(const ImGuiImage& image) {
  if (!image)
    throw UsageError("ImGuiOverlay::use() was given an empty image. Make it with upload().");
  painter_->keep(image.texture_);
  return image.texture_->key.GetTexRef();
}

void ImGuiOverlay::on_event(Event& event) {
  if (event.window != app().window().id() && event.window != no_window) return;
  input_->feed(event);
  event.handled = capture_ && detail::ImGuiInput::wants(event);
}

void ImGuiOverlay::on_frame_start(Frame& frame) {
  ImGuiIO& io = ImGui::GetIO();
  io.DeltaTime = std::max(static_cast<float>(frame.delta_seconds()), 1e-6F);
  io.BackendFlags &= ~ImGuiBackendFlags_HasGamepad;
  for (int gamepad = 0; gamepad < most_gamepads; ++gamepad) {
    if (frame.raw_input().connected(gamepad)) io.BackendFlags |= ImGuiBackendFlags_HasGamepad;
  }
  follow_window();
  ImGui::NewFrame();
}

void ImGuiOverlay::follow_window() {
  const WindowState window = app().window().state();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(window.size.width), static_cast<float>(window.size.height)};
  if (std::min({window.size.width, window.size.height, window.framebuffer.width}) <= 0) return;
  io.DisplayFramebufferScale = {static_cast<float>(window.framebuffer.width) / io.DisplaySize.x,
                                static_cast<float>(window.framebuffer.height) / io.DisplaySize.y};

  // Where a window unit is one pixel, the sizes themselves have to grow.
  const WindowSystem system = app().window().native_handles().system;
  const bool units_scale = system == WindowSystem::wayland || system == WindowSystem::cocoa ||
                           window.framebuffer.width != window.size.width;
  const float scale = units_scale ? 1 : static_cast<float>(window.scale);
  if (scale == scale_) return;
  ImGui::GetStyle().ScaleAllSizes(scale / scale_);
  ImGui::GetStyle().FontScaleDpi = scale_ = scale;
}

void ImGuiOverlay::on_frame_end(Frame& frame) {
  ImGui::Render();
  painter_->paint(frame, *ImGui::GetDrawData());
  follow_cursor();
  if (app().timing().on_demand) plan_next_frame(frame);
}

void ImGuiOverlay::follow_cursor() {
  using enum CursorShape;
  static constexpr std::array shapes{
      arrow,          text, resize_all, resize_vertical, resize_horizontal, resize_rising,
      resize_falling, hand, arrow,      arrow,           not_allowed};
  const ImGuiIO& io = ImGui::GetIO();
  if ((io.ConfigFlags & ImGuiConfigFlags_NoMouseCursorChange) != 0) return;
  const ImGuiMouseCursor wanted =
      io.MouseDrawCursor ? ImGuiMouseCursor_None : ImGui::GetMouseCursor();
  if (std::exchange(cursor_, wanted) == wanted) return;

  // An empty image hides it and leaves alone the cursor's mode, which is the program's.
  Window& window = app().window();
  if (wanted == ImGuiMouseCursor_None) return window.set_cursor(CursorImage{{{1, 1}, {Color{}}}});
  const CursorShape shape =
      wanted < std::ssize(shapes) ? shapes[static_cast<std::size_t>(wanted)] : arrow;
  const bool exists = shape < resize_falling || window.supports(Feature::more_cursor_shapes);
  window.set_cursor(exists ? shape : arrow);
}

void ImGuiOverlay::plan_next_frame(const Frame& frame) {
  // ImGui spends a frame on each click or key, a few on layout, and a moment on fades.
  if (const int events = input_->take_count(); events > 0) {
    unsettled_frames_ = std::max(unsettled_frames_, 3) + events - 1;
    unsettled_until_ = frame.time() + 200ms;
    tooltip_may_come_ = true;
  }
  const detail::Unrecorded only_when_frames_run;
  wake_.cancel();
  const ImGuiIO& io = ImGui::GetIO();
  unsettled_frames_ = std::max(unsettled_frames_ - 1, 0);
  if (unsettled_frames_ > 0 || frame.time() < unsettled_until_ || ImGui::IsAnyMouseDown()) {
    return app().request_frame();
  }
  if (io.WantTextInput && io.ConfigInputTextCursorBlink) {
    wake_ = scope().after(frame_queue(), 400ms, [] {});
  } else if (tooltip_may_come_ && io.WantCaptureMouse) {
    wake_ = scope().after(frame_queue(), 400ms, [this] {
      tooltip_may_come_ = false;
      unsettled_frames_ = 4;
    });
  }
}

}  // namespace mainspring
