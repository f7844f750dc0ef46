#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// Another program on the X server, which pastes, manages the clipboard and drops, well or badly.
class X11Peer {
 public:
  X11Peer();
  X11Peer(const X11Peer&) = delete;
  X11Peer& operator=(const X11Peer&) = delete;
  ~X11Peer();

  /// Takes a selection. It answers no request for it unless it is told to.
  void own(const char* selection);
  [[nodiscard]] bool has_owner(const char* selection);

  /// Asks for the clipboard. With `vanish`, the window to answer to is gone before anyone can.
  void ask_for_text(bool vanish);
  /// Waits for a request for a selection that it owns. With `text` it answers. Without, it first
  /// pastes, as a clipboard manager does, and returns that.
  std::string answer_request(const std::optional<std::string>& text);

  /// Drags a list of files over `window`, and lets go. With `vanish`, the source is gone by then.
  void drop_on(std::uintptr_t window, bool vanish = false);
  /// Waits for the target's verdict on the drop.
  [[nodiscard]] bool drop_was_accepted();

 private:
  [[nodiscard]] unsigned long atom(const char* name) const;
  [[nodiscard]] unsigned long make_window(bool vanish) const;

  void* display_;
  unsigned long window_;
};
