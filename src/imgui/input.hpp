#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mainspring/imgui.hpp"

namespace mainspring::detail {

/// Feeds our events to the current ImGui context, and serves its clipboard.
class ImGuiInput : public std::enable_shared_from_this<ImGuiInput> {
 public:
  explicit ImGuiInput(Application& app);

  void feed(const Event& event);
  /// How many events ImGui was given since the last call. It may spend a frame on each.
  int take_count() noexcept;

  /// Whether ImGui, as of its last frame, wants this event for itself.
  [[nodiscard]] static bool wants(const Event& event);

 private:
  void give(const Event& event);
  void give_key(Key key, char32_t letter, Modifiers modifiers, bool down);
  void on_clipboard(const ClipboardText& read);

  Application& app_;
  Input keys_;
  int count_ = 0;

  // ImGui reads the clipboard with a call that cannot wait. So a paste, and all that follows it,
  // is held back until the text has come.
  std::vector<Event> held_;
  std::string clipboard_;
};

}  // namespace mainspring::detail
