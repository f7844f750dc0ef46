#include "viewer.hpp"

#include <epoxy/gl.h>

#include <cmath>

namespace ms = mainspring;

Viewer::Viewer(const std::filesystem::path& path)
    : Application({.window = {.title = "Viewer",
                              .size = {1000, 700},
                              .gl = {.depth_bits = 0, .stencil_bits = 0}},
                   .on_demand = true}) {
  open(path);
}

void Viewer::open(const std::filesystem::path& path) {
  view(std::nullopt);
  if (folder_ != nullptr) remove_layer(*folder_);
  folder_ = &push_layer<Folder>(imgui_, path);
  ++folders_opened_;
  const std::string text = path.string();
  typed_path_[text.copy(typed_path_.data(), typed_path_.size() - 1)] = '\0';
  window().set_title(ms::from_utf8(text) ? "Viewer - " + text : "Viewer");
}

void Viewer::view(std::optional<std::size_t> index) {
  if (close_up_ != nullptr) remove_layer(*std::exchange(close_up_, nullptr));
  if (!index) return;
  const Folder::Item& item = folder_->items()[viewed_ = *index];
  close_up_ = &push_layer<CloseUp>(imgui_, item.path, item.thumbnail);
}

void Viewer::on_event(ms::Event& event) {
  ms::EventDispatcher{event}.dispatch<ms::FilesDropped>([&](const ms::FilesDropped& dropped) {
    if (!dropped.paths.empty()) open(dropped.paths.front());
  });
}

void Viewer::on_update(ms::Frame& frame) {
  const ms::Input& input = frame.input();
  if (input.pressed(ms::Key::escape)) quit();
  if (close_up_ != nullptr) {
    if (input.pressed(ms::Key::left) && viewed_ > 0) view(viewed_ - 1);
    if (input.pressed(ms::Key::right) && viewed_ + 1 < folder_->items().size()) view(viewed_ + 1);
    if (input.pressed(ms::Key::backspace)) view(std::nullopt);
  }
  frame.draw([] {
    glClearColor(0.09F, 0.09F, 0.1F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  });

  ImGui::SetNextWindowPos({});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin(
      "Viewer", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
  if (close_up_ != nullptr) {
    show_close_up();
  } else {
    show_toolbar();
    show_grid();
  }
  ImGui::End();
}

void Viewer::show_close_up() {
  const bool back = ImGui::Button("Back");
  ImGui::SameLine();
  ImGui::Text("%zu of %zu   %s", viewed_ + 1, folder_->items().size(),
              folder_->items()[viewed_].path.filename().string().c_str());
  close_up_->show();
  if (back) view(std::nullopt);
}

void Viewer::show_toolbar() {
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x * 0.6F);
  const bool entered = ImGui::InputText("##folder", typed_path_.data(), typed_path_.size(),
                                        ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  if (ImGui::Button("Open") || entered) open(typed_path_.data());
  ImGui::SameLine();
  const std::size_t total = folder_->items().size();
  if (total == 0) return ImGui::NewLine();
  ImGui::ProgressBar(static_cast<float>(folder_->examined()) / static_cast<float>(total), {-1, 0},
                     fmt::format("{} of {}", folder_->examined(), total).c_str());
}

void Viewer::show_grid() {
  const std::size_t total = folder_->items().size();
  if (total == 0) return ImGui::TextUnformatted(folder_->status().c_str());
  ImGui::BeginChild(folders_opened_);  // Each folder starts scrolled to its top.
  const float side = Folder::thumbnail_side * ImGui::GetStyle().FontScaleDpi;
  const ImVec2 cell{side, side + ImGui::GetTextLineHeightWithSpacing()};
  const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
  const auto columns = static_cast<std::size_t>(
      std::max(1.0F, (ImGui::GetContentRegionAvail().x + gap.x) / (cell.x + gap.x)));

  ImGuiListClipper rows;
  rows.Begin(static_cast<int>((total + columns - 1) / columns), cell.y + gap.y);
  while (rows.Step()) {
    const std::size_t first = static_cast<std::size_t>(rows.DisplayStart) * columns;
    const std::size_t end = std::min(static_cast<std::size_t>(rows.DisplayEnd) * columns, total);
    folder_->look_at(first, end);
    for (std::size_t index = first; index < end; ++index) {
      if (index % columns != 0) ImGui::SameLine();
      ImGui::PushID(static_cast<int>(index));
      if (show_item(folder_->items()[index], cell)) view(index);
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
}

bool Viewer::show_item(const Folder::Item& item, ImVec2 cell) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 end{at.x + cell.x, at.y + cell.y};
  const bool clicked = ImGui::InvisibleButton("item", cell);
  const std::string name = item.path.filename().string();
  ImGui::SetItemTooltip("%s", name.c_str());

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect(at, end, true);
  if (ImGui::IsItemHovered() || !item.thumbnail) {
    canvas.AddRectFilled(
        at, end, ImGui::IsItemHovered() ? IM_COL32(50, 70, 105, 255) : IM_COL32(36, 36, 40, 255));
  }
  if (item.thumbnail) {
    const ImVec2 size = item.thumbnail.size();
    const float scale = cell.x / Folder::thumbnail_side;
    const ImVec2 corner{at.x + std::floor((cell.x - size.x * scale) / 2),
                        at.y + std::floor((cell.x - size.y * scale) / 2)};
    canvas.AddImage(imgui_.use(item.thumbnail), corner,
                    {corner.x + size.x * scale, corner.y + size.y * scale});
  }
  canvas.AddText(nullptr, 0, {at.x + 4, at.y + 4}, IM_COL32(255, 125, 110, 255), item.error.c_str(),
                 nullptr, cell.x - 8);
  canvas.AddText({at.x + 2, at.y + cell.x + 1}, IM_COL32(200, 200, 205, 255), name.c_str());
  canvas.PopClipRect();
  return clicked;
}
