#pragma once

#include <map>
#include <memory>
#include <vector>

#include "mainspring/app/snapshots.hpp"
#include "mainspring/imgui.hpp"

// ImGui's allocator writes to its context, so the GL thread must never allocate or free through
// it. Everything that crosses to that thread is a copy in memory of our own.
namespace mainspring::detail {

/// The GL queue's half of a texture.
class GlTexture {
 public:
  using Delete = void (*)(int, const unsigned*);

  /// Only with `changes` does it keep the pixels, as `update` needs. It may outlive ImGui's
  /// renderer, so it has its own `glDeleteTextures`.
  GlTexture(Picture picture, bool changes, Delete destroy);
  GlTexture(const GlTexture&) = delete;
  GlTexture& operator=(const GlTexture&) = delete;
  ~GlTexture();

  void update(ImTextureRect area, const std::vector<Color>& pixels);
  [[nodiscard]] ImTextureID id() const noexcept { return data_.TexID; }

 private:
  void submit(ImTextureStatus request);

  Picture picture_;
  Delete destroy_;
  ImTextureData data_;
};

/// The frame thread's half of an `ImGuiImage`. Draw commands point at `key`.
struct ImGuiTexture {
  ImTextureData key;
  GpuOwned<GlTexture> texture;
};

/// Takes ImGui's output to its own OpenGL 3 renderer, on the GL queue.
class ImGuiPainter {
 public:
  explicit ImGuiPainter(const Application& app);
  ImGuiPainter(const ImGuiPainter&) = delete;
  ImGuiPainter& operator=(const ImGuiPainter&) = delete;
  ~ImGuiPainter();

  [[nodiscard]] std::shared_ptr<ImGuiTexture> upload(Picture picture);
  /// Keeps it until this frame is painted.
  void keep(std::shared_ptr<ImGuiTexture> texture) { in_use_.push_back(std::move(texture)); }

  void paint(Frame& frame, const ImDrawData& data);

 private:
  class Drawing;

  void serve_request(ImTextureData& requested);

  GlQueue gl_;
  GlTexture::Delete delete_textures_ = nullptr;
  std::map<ImTextureData*, GpuOwned<GlTexture>> atlases_;
  std::vector<std::shared_ptr<ImGuiTexture>> in_use_;
  std::unique_ptr<Snapshots<Drawing>> drawings_;
};

}  // namespace mainspring::detail
