#pragma once

#include <filesystem>
#include <mainspring/imgui.hpp>
#include <string>
#include <vector>

/// The images of one folder, and the work that loads their thumbnails. It is a layer so that
/// removing it cancels that work, with no frame waiting. All of it lives on the frame thread.
class Folder final : public mainspring::Layer {
 public:
  static constexpr int thumbnail_side = 128;

  struct Item {
    std::filesystem::path path;
    mainspring::ImGuiImage thumbnail{};
    std::string error{};
    bool examined = false;
    bool loading = false;
  };

  /// Given a file, it takes the folder of that.
  Folder(mainspring::ImGuiOverlay& imgui, std::filesystem::path path);

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] std::size_t examined() const { return examined_; }
  /// Why it has no items, if so.
  [[nodiscard]] const std::string& status() const { return status_; }

  /// These load first. Thumbnails far from them are let go, which bounds the memory.
  void look_at(std::size_t first, std::size_t end);

 private:
  mainspring::Task<> list(std::filesystem::path path);
  mainspring::Task<> load();
  void start_loaders();
  [[nodiscard]] Item* next_to_load();
  [[nodiscard]] bool is_near(std::size_t index) const;

  mainspring::ImGuiOverlay& imgui_;
  std::vector<Item> items_;
  std::string status_ = "Reading the folder...";
  std::size_t examined_ = 0;
  std::size_t first_ = 0, end_ = 0;  // In view.
  std::size_t sweep_ = 0;            // All before it are examined or loading.
  unsigned loaders_ = 0;
};
