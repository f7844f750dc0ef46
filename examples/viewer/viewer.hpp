#pragma once

#include <array>

#include "close_up.hpp"
#include "folder.hpp"

class Viewer final : public mainspring::Application {
 public:
  explicit Viewer(const std::filesystem::path& path);

 private:
  void open(const std::filesystem::path& path);
  void view(std::optional<std::size_t> index);
  void on_event(mainspring::Event& event) override;
  void on_update(mainspring::Frame& frame) override;
  void show_close_up();
  void show_toolbar();
  void show_grid();
  bool show_item(const Folder::Item& item, ImVec2 cell);

  mainspring::ImGuiOverlay& imgui_ = push_overlay<mainspring::ImGuiOverlay>();
  Folder* folder_ = nullptr;
  CloseUp* close_up_ = nullptr;
  std::size_t viewed_ = 0;
  ImGuiID folders_opened_ = 0;
  std::array<char, 4096> typed_path_{};
};
