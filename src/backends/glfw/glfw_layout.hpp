#pragma once

#include <optional>
#include <string>

#include "mainspring/events/event_types.hpp"

namespace mainspring::detail {

/// What the layout prints on a key, in lower case, or 0. The arguments are those of
/// `glfwGetKeyName`. On Wayland it needs a keymap, which is sure to be there once a window has had
/// the focus.
[[nodiscard]] char32_t letter_of(int key, int scancode);

/// Notices a change of the keyboard's layout, for which GLFW has no callback. Thread 0.
class GlfwLayout {
 public:
  /// Gives the layout if it is new. Unless `thorough`, it looks only at a few telling keys first.
  [[nodiscard]] std::optional<LayoutChanged> look(bool thorough);

 private:
  std::u32string telling_;
  std::string letters_;
};

}  // namespace mainspring::detail
