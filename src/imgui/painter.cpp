#include "imgui/painter.hpp"

#include <imgui_impl_opengl3.h>

#include <cstring>
#include <deque>
#include <span>

#include "mainspring/dispatch/detail/tape.hpp"

namespace mainspring::detail {
namespace {

/// Lets an `ImVector` show memory of ours for a while.
template <class T>
void lend(ImVector<T>& borrower, std::span<T> items) {
  borrower.Data = items.data();
  borrower.Size = borrower.Capacity = static_cast<int>(items.size());
}

std::vector<Color> copy_pixels(ImTextureData& from, ImTextureRect area) {
  std::vector<Color> pixels;
  pixels.reserve(std::size_t{area.w} * area.h);
  for (int y = area.y; y < area.y + area.h; ++y) {
    const auto* byte = static_cast<const std::uint8_t*>(from.GetPixelsAt(area.x, y));
    for (int x = 0; x < area.w; ++x, byte += from.BytesPerPixel) {
      pixels.push_back(from.BytesPerPixel == 4 ? Color{byte[0], byte[1], byte[2], byte[3]}
                                               : Color{255, 255, 255, byte[0]});
    }
  }
  return pixels;
}

}  // namespace

GlTexture::GlTexture(Picture picture, bool changes, Delete destroy)
    : picture_(std::move(picture)), destroy_(destroy) {
  data_.Format = ImTextureFormat_RGBA32;
  data_.BytesPerPixel = 4;
  data_.Width = picture_.size.width;
  data_.Height = picture_.size.height;
  submit(ImTextureStatus_WantCreate);
  if (!changes) picture_ = {};
}

GlTexture::~GlTexture() {
  const auto name = static_cast<unsigned>(data_.TexID);
  destroy_(1, &name);
}

void GlTexture::update(ImTextureRect area, const std::vector<Color>& pixels) {
  for (std::ptrdiff_t row = 0; row < area.h; ++row) {
    std::copy_n(pixels.begin() + row * area.w, area.w,
                picture_.pixels.begin() + (area.y + row) * data_.Width + area.x);
  }
  data_.UpdateRect = area;
  lend(data_.Updates, {&area, 1});
  submit(ImTextureStatus_WantUpdates);
  lend(data_.Updates, {});
}

void GlTexture::submit(ImTextureStatus request) {
  data_.Status = request;
  data_.Pixels = reinterpret_cast<unsigned char*>(picture_.pixels.data());
  ImGui_ImplOpenGL3_UpdateTexture(&data_);
  data_.Pixels = nullptr;
}

/// One frame of ImGui's output.
class ImGuiPainter::Drawing {
 public:
  void copy(const ImDrawData& data) {
    origin_ = data.DisplayPos;
    size_ = data.DisplaySize;
    scale_ = data.FramebufferScale;
    used_ = 0;
    textures_.clear();
    for (const ImDrawList* source : data.CmdLists) {
      if (used_ == lists_.size()) lists_.emplace_back();
      List& list = lists_[used_++];
      list.commands.assign(source->CmdBuffer.begin(), source->CmdBuffer.end());
      list.indices.assign(source->IdxBuffer.begin(), source->IdxBuffer.end());
      list.vertices.assign(source->VtxBuffer.begin(), source->VtxBuffer.end());
      list.callback_data.assign(source->_CallbacksDataBuf.begin(), source->_CallbacksDataBuf.end());
      for (ImDrawCmd& command : list.commands) adopt(command, list);
    }
  }

  void render(Gpu& gpu) {
    for (const auto& [command, texture] : textures_) command->TexRef = texture.get(gpu).id();
    textures_.clear();
    views_.clear();
    for (std::size_t index = 0; index < used_; ++index) {
      List& list = lists_[index];
      lend(list.view.CmdBuffer, {list.commands});
      lend(list.view.IdxBuffer, {list.indices});
      lend(list.view.VtxBuffer, {list.vertices});
      views_.push_back(&list.view);
    }
    ImDrawData data;
    data.Valid = true;
    data.DisplayPos = origin_;
    data.DisplaySize = size_;
    data.FramebufferScale = scale_;
    lend(data.CmdLists, {views_});
    ImGui_ImplOpenGL3_RenderDrawData(&data);
    lend(data.CmdLists, {});
  }

 private:
  struct List {
    ~List() {
      lend(view.CmdBuffer, {});
      lend(view.IdxBuffer, {});
      lend(view.VtxBuffer, {});
    }
    std::vector<ImDrawCmd> commands;
    std::vector<ImDrawIdx> indices;
    std::vector<ImDrawVert> vertices;
    std::vector<ImU8> callback_data;
    ImDrawList view{nullptr};
  };

  void adopt(ImDrawCmd& command, List& list) {
    if (command.UserCallback != nullptr && command.UserCallbackDataSize > 0) {
      command.UserCallbackData = list.callback_data.data() + command.UserCallbackDataOffset;
    }
    const ImTextureData* const key = std::exchange(command.TexRef._TexData, nullptr);
    if (key == nullptr || key->BackendUserData == nullptr) return;
    textures_.emplace_back(&command, *static_cast<GpuOwned<GlTexture>*>(key->BackendUserData));
  }

  ImVec2 origin_, size_, scale_;
  std::deque<List> lists_;
  std::size_t used_ = 0;
  std::vector<ImDrawList*> views_;
  std::vector<std::pair<ImDrawCmd*, GpuOwned<GlTexture>>> textures_;
};

ImGuiPainter::ImGuiPainter(const Application& app)
    : gl_(app.gl_queue()), drawings_(std::make_unique<Snapshots<Drawing>>()) {
  const GlOptions& gl = app.options().window.gl;
  const char* const modern = gl.api == GlApi::es ? "#version 300 es" : "#version 150";
  const bool is_modern = std::pair{gl.major, gl.minor} >= std::pair{3, gl.api == GlApi::es ? 0 : 2};
  const Unrecorded own_business;
  // These write to the context, so the frame thread stands still meanwhile.
  const bool started = gl_.sync([&](Gpu& gpu) {
    delete_textures_ =
        reinterpret_cast<GlTexture::Delete>(gpu.window().gl_function("glDeleteTextures"));
    if (!ImGui_ImplOpenGL3_Init(is_modern ? modern : nullptr)) return false;
    if (ImGui_ImplOpenGL3_CreateDeviceObjects()) return true;
    ImGui_ImplOpenGL3_Shutdown();
    return false;
  });
  if (!started) throw PlatformError("ImGui's OpenGL 3 renderer could not start on this context.");
}

ImGuiPainter::~ImGuiPainter() {
  for (const auto& entry : atlases_) entry.first->BackendUserData = nullptr;
  atlases_.clear();
  in_use_.clear();
  drawings_.reset();
  const Unrecorded own_business;
  gl_.sync([](Gpu& /*current*/) { ImGui_ImplOpenGL3_Shutdown(); });
}

std::shared_ptr<ImGuiTexture> ImGuiPainter::upload(Picture picture) {
  picture.check("The picture for ImGui");
  auto made = std::make_shared<ImGuiTexture>();
  made->key.Width = picture.size.width;
  made->key.Height = picture.size.height;
  made->key.Status = ImTextureStatus_OK;
  made->key.BackendUserData = &made->texture;
  const Unrecorded own_business;
  made->texture = gl_.make<GlTexture>(std::move(picture), false, delete_textures_);
  return made;
}

// These have lasting effects, so they go on the GL queue, and not into a draw that may be replaced.
void ImGuiPainter::serve_request(ImTextureData& requested) {
  const Unrecorded own_business;
  if (requested.Status == ImTextureStatus_WantCreate) {
    const ImTextureRect whole{0, 0, static_cast<unsigned short>(requested.Width),
                              static_cast<unsigned short>(requested.Height)};
    Picture picture{{requested.Width, requested.Height}, copy_pixels(requested, whole)};
    requested.BackendUserData =
        &(atlases_[&requested] = gl_.make<GlTexture>(std::move(picture), true, delete_textures_));
    requested.SetStatus(ImTextureStatus_OK);
  } else if (requested.Status == ImTextureStatus_WantUpdates) {
    gl_.async([texture = atlases_.at(&requested), area = requested.UpdateRect,
               pixels = copy_pixels(requested, requested.UpdateRect)](Gpu& gpu) {
      texture.get(gpu).update(area, pixels);
    });
    requested.SetStatus(ImTextureStatus_OK);
  } else if (requested.Status == ImTextureStatus_WantDestroy && requested.UnusedFrames > 0) {
    atlases_.erase(&requested);
    requested.BackendUserData = nullptr;
    requested.SetStatus(ImTextureStatus_Destroyed);
  }
}

void ImGuiPainter::paint(Frame& frame, const ImDrawData& data) {
  for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) serve_request(*texture);
  auto drawing = drawings_->take();
  drawing->copy(data);
  in_use_.clear();
  frame.draw([drawing = std::move(drawing)](Gpu& gpu) { drawing->render(gpu); });
}

}  // namespace mainspring::detail
