#include "close_up.hpp"

#include <algorithm>
#include <cmath>

#include "decode.hpp"

namespace ms = mainspring;

CloseUp::CloseUp(ms::ImGuiOverlay& imgui, std::filesystem::path path, ms::ImGuiImage preview)
    : imgui_(imgui) {
  if (preview) levels_.push_back(std::move(preview));
  spawn(load(std::move(path)));
}

ms::Task<> CloseUp::load(std::filesystem::path path) {
  co_await ms::global_queue();
  std::vector<ms::Picture> pictures;
  std::string error;
  try {
    pictures.push_back(decode(path, 8192, scope().stop_token()));
    while (const int side =
               std::max(pictures.back().size.width, pictures.back().size.height) / 512) {
      pictures.push_back(shrink(pictures.back(), side * 256, scope().stop_token()));
    }
  } catch (const std::exception& fault) {
    error = fault.what();
  }

  co_await frame_queue();
  status_ = std::move(error);
  levels_.clear();
  for (ms::Picture& picture : pictures) levels_.push_back(imgui_.upload(std::move(picture)));
}

void CloseUp::show() {
  if (levels_.empty()) return ImGui::TextUnformatted(status_.c_str());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room{std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                    std::max(ImGui::GetContentRegionAvail().y, 1.0F)};
  const ImVec2 middle{corner.x + room.x / 2, corner.y + room.y / 2};
  ImGui::InvisibleButton("image", room);

  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive()) pan_ = {pan_.x + io.MouseDelta.x, pan_.y + io.MouseDelta.y};
  if (ImGui::IsItemHovered()) {  // What is under the pointer stays there.
    const float before =
        std::exchange(zoom_, std::clamp(zoom_ * std::pow(1.25F, io.MouseWheel), 1.0F, 200.0F));
    const float growth = zoom_ / before - 1;
    pan_ = {pan_.x + growth * (middle.x + pan_.x - io.MousePos.x),
            pan_.y + growth * (middle.y + pan_.y - io.MousePos.y)};
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) zoom_ = 1;
  }

  const ImVec2 full = levels_[0].size();
  const float scale = zoom_ * std::min(room.x / full.x, room.y / full.y) / 2;
  const ImVec2 half{full.x * scale, full.y * scale};
  const ImVec2 slack{std::max(half.x - room.x / 2, 0.0F), std::max(half.y - room.y / 2, 0.0F)};
  pan_ = {std::clamp(pan_.x, -slack.x, slack.x), std::clamp(pan_.y, -slack.y, slack.y)};

  std::size_t level = 0;  // The smallest that still has a pixel for each on the screen.
  const float pixels = 2 * half.x * io.DisplayFramebufferScale.x;
  while (level + 1 < levels_.size() && levels_[level + 1].size().x >= pixels) ++level;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect(corner, {corner.x + room.x, corner.y + room.y});
  canvas.AddImage(imgui_.use(levels_[level]),
                  {middle.x + pan_.x - half.x, middle.y + pan_.y - half.y},
                  {middle.x + pan_.x + half.x, middle.y + pan_.y + half.y});
  canvas.PopClipRect();
}
