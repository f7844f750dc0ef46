#pragma once

#include <filesystem>
#include <mainspring/imgui.hpp>
#include <string>
#include <vector>

/// One image at full size, to zoom and pan. Removing the layer cancels its decoding.
class CloseUp final : public mainspring::Layer {
 public:
  /// `preview` stands in until the file is decoded.
  CloseUp(mainspring::ImGuiOverlay& imgui, std::filesystem::path path,
          mainspring::ImGuiImage preview);

  /// Fills the rest of the current ImGui window.
  void show();

 private:
  mainspring::Task<> load(std::filesystem::path path);

  mainspring::ImGuiOverlay& imgui_;
  std::vector<mainspring::ImGuiImage> levels_;  // Each half the size of the one before.
  std::string status_ = "Loading...";
  float zoom_ = 1;  // 1 fits the window.
  ImVec2 pan_;
};
