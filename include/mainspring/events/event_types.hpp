#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <variant>
#include <vector>

#include "mainspring/core/utf8.hpp"
#include "mainspring/events/keys.hpp"

// Each type gives its name, its category, and its fields through `fields(self, visit)`. Printing
// and recording derive from those. A copy of one that a hook was given stays valid.
namespace mainspring {

enum class Category : std::uint8_t {
  window = 1,
  keyboard = 2,
  mouse = 4,
  gamepad = 8,
  input = keyboard | mouse | gamepad,
  system = 16,
  custom = 32,
};

struct Modifiers {
  bool shift = false, control = false, alt = false, super = false;
  bool caps_lock = false, num_lock = false;

  static void fields(auto& self, auto&& visit) {
    visit("shift", self.shift), visit("control", self.control), visit("alt", self.alt);
    visit("super", self.super), visit("caps_lock", self.caps_lock);
    visit("num_lock", self.num_lock);
  }
  friend bool operator==(Modifiers, Modifiers) = default;
};

/// The user asks to close the window. Only `keep_open` prevents that; `handled` does not.
struct WindowClose {
  bool kept_open = false;
  void keep_open() { kept_open = true; }

  static constexpr std::string_view name = "window_close";
  static constexpr Category category = Category::window;
  static void fields(auto& /*self*/, auto&& /*visit*/) {}
};

/// A window that was opened in mid-run is ready to draw in.
struct WindowOpened {
  static constexpr std::string_view name = "window_opened";
  static constexpr Category category = Category::window;
  static void fields(auto& /*self*/, auto&& /*visit*/) {}
};

/// The system has lost the window's picture, and wants it drawn again.
struct WindowExposed {
  static constexpr std::string_view name = "window_exposed";
  static constexpr Category category = Category::window;
  static void fields(auto& /*self*/, auto&& /*visit*/) {}
};

/// In window units.
struct WindowResized {
  int width = 0, height = 0;

  static constexpr std::string_view name = "window_resized";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) {
    visit("width", self.width), visit("height", self.height);
  }
};

/// In pixels.
struct FramebufferResized {
  int width = 0, height = 0;

  static constexpr std::string_view name = "framebuffer_resized";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { WindowResized::fields(self, visit); }
};

struct WindowMoved {
  int x = 0, y = 0;

  static constexpr std::string_view name = "window_moved";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("x", self.x), visit("y", self.y); }
};

/// The content scale changed: how many pixels the user wants for one of an ordinary display.
struct WindowRescaled {
  double scale = 1;

  static constexpr std::string_view name = "window_rescaled";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("scale", self.scale); }
};

struct WindowFocused {
  bool focused = false;

  static constexpr std::string_view name = "window_focused";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("focused", self.focused); }
};

struct WindowMinimized {
  bool minimized = false;

  static constexpr std::string_view name = "window_minimized";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("minimized", self.minimized); }
};

struct WindowMaximized {
  bool maximized = false;

  static constexpr std::string_view name = "window_maximized";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("maximized", self.maximized); }
};

struct WindowFullscreen {
  bool fullscreen = false;

  static constexpr std::string_view name = "window_fullscreen";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("fullscreen", self.fullscreen); }
};

/// `key` is a position, for movement. `letter` is what the user's layout prints there, in lower
/// case, for shortcuts. It is 0 for a key that prints nothing.
struct KeyPressed {
  Key key = Key::unknown;
  bool repeat = false;
  Modifiers modifiers{};
  char32_t letter = 0;
  int scancode = 0;

  static constexpr std::string_view name = "key_pressed";
  static constexpr Category category = Category::keyboard;
  static void fields(auto& self, auto&& visit) {
    visit("key", self.key), visit("repeat", self.repeat), visit("modifiers", self.modifiers);
    visit("letter", self.letter), visit("scancode", self.scancode);
  }
};

struct KeyReleased {
  Key key = Key::unknown;
  Modifiers modifiers{};
  char32_t letter = 0;
  int scancode = 0;

  static constexpr std::string_view name = "key_released";
  static constexpr Category category = Category::keyboard;
  static void fields(auto& self, auto&& visit) {
    visit("key", self.key), visit("modifiers", self.modifiers), visit("letter", self.letter);
    visit("scancode", self.scancode);
  }
};

/// One typed character, after the layout and dead keys have had their say.
struct TextEntered {
  char32_t code_point = 0;
  [[nodiscard]] std::string text() const { return to_utf8(code_point); }

  static constexpr std::string_view name = "text_entered";
  static constexpr Category category = Category::keyboard;
  static void fields(auto& self, auto&& visit) { visit("text", self.code_point); }
};

/// `dx` and `dy` never jump: they are 0 when the pointer enters or the cursor's mode changes.
struct MouseMoved {
  double x = 0, y = 0, dx = 0, dy = 0;

  static constexpr std::string_view name = "mouse_moved";
  static constexpr Category category = Category::mouse;
  static void fields(auto& self, auto&& visit) {
    visit("x", self.x), visit("y", self.y), visit("dx", self.dx), visit("dy", self.dy);
  }
};

/// `clicks` is 2 for the second press of a double click, 3 for a triple, and so on.
struct MousePressed {
  MouseButton button = MouseButton::left;
  double x = 0, y = 0;
  Modifiers modifiers{};
  std::uint16_t clicks = 1;

  static constexpr std::string_view name = "mouse_pressed";
  static constexpr Category category = Category::mouse;
  static void fields(auto& self, auto&& visit) {
    visit("button", self.button), visit("x", self.x), visit("y", self.y);
    visit("modifiers", self.modifiers), visit("clicks", self.clicks);
  }
};

struct MouseReleased {
  MouseButton button = MouseButton::left;
  double x = 0, y = 0;
  Modifiers modifiers{};

  static constexpr std::string_view name = "mouse_released";
  static constexpr Category category = Category::mouse;
  static void fields(auto& self, auto&& visit) {
    visit("button", self.button), visit("x", self.x), visit("y", self.y);
    visit("modifiers", self.modifiers);
  }
};

/// One notch of a wheel is 1. `dy` is positive away from the user. `modifiers` leaves out the
/// locks.
struct MouseScrolled {
  double dx = 0, dy = 0;
  Modifiers modifiers{};

  static constexpr std::string_view name = "mouse_scrolled";
  static constexpr Category category = Category::mouse;
  static void fields(auto& self, auto&& visit) {
    visit("dx", self.dx), visit("dy", self.dy), visit("modifiers", self.modifiers);
  }
};

/// The pointer entered or left the window.
struct MouseCrossed {
  bool inside = false;

  static constexpr std::string_view name = "mouse_crossed";
  static constexpr Category category = Category::mouse;
  static void fields(auto& self, auto&& visit) { visit("inside", self.inside); }
};

/// A list of paths that cannot change. It reads as a span, and its copies share the strings.
class Paths : public std::span<const std::string> {
 public:
  Paths() = default;
  // With no move operations, the span never outlives its share of the strings.
  Paths(const Paths&) = default;
  Paths& operator=(const Paths&) = default;
  template <std::convertible_to<std::span<const std::string>> List>
  Paths(const List& list)  // NOLINT(google-explicit-constructor): any list of strings will do.
      : owned_(std::make_shared<std::vector<std::string>>(std::begin(list), std::end(list))) {
    span::operator=(*owned_);
  }

 private:
  std::shared_ptr<const std::vector<std::string>> owned_;
};

/// The paths are as the system gives them: UTF-8, unless a Linux file name is not.
struct FilesDropped {
  Paths paths{};

  static constexpr std::string_view name = "files_dropped";
  static constexpr Category category = Category::window;
  static void fields(auto& self, auto&& visit) { visit("paths", self.paths); }
};

struct GamepadConnected {
  int gamepad = 0;
  std::string_view model{};

  static constexpr std::string_view name = "gamepad_connected";
  static constexpr Category category = Category::gamepad;
  static void fields(auto& self, auto&& visit) {
    visit("gamepad", self.gamepad), visit("model", self.model);
  }
};

struct GamepadDisconnected {
  int gamepad = 0;

  static constexpr std::string_view name = "gamepad_disconnected";
  static constexpr Category category = Category::gamepad;
  static void fields(auto& self, auto&& visit) { visit("gamepad", self.gamepad); }
};

struct GamepadPressed {
  int gamepad = 0;
  GamepadButton button = GamepadButton::a;

  static constexpr std::string_view name = "gamepad_pressed";
  static constexpr Category category = Category::gamepad;
  static void fields(auto& self, auto&& visit) {
    visit("gamepad", self.gamepad), visit("button", self.button);
  }
};

struct GamepadReleased {
  int gamepad = 0;
  GamepadButton button = GamepadButton::a;

  static constexpr std::string_view name = "gamepad_released";
  static constexpr Category category = Category::gamepad;
  static void fields(auto& self, auto&& visit) { GamepadPressed::fields(self, visit); }
};

/// `value` is after the dead zone.
struct GamepadMoved {
  int gamepad = 0;
  GamepadAxis axis = GamepadAxis::left_x;
  double value = 0;

  static constexpr std::string_view name = "gamepad_moved";
  static constexpr Category category = Category::gamepad;
  static void fields(auto& self, auto&& visit) {
    visit("gamepad", self.gamepad), visit("axis", self.axis), visit("value", self.value);
  }
};

/// A monitor was plugged in or out.
struct MonitorsChanged {
  static constexpr std::string_view name = "monitors_changed";
  static constexpr Category category = Category::system;
  static void fields(auto& /*self*/, auto&& /*visit*/) {}
};

/// The keyboard's layout has become known, or has changed. Until then it counts as a US one.
struct LayoutChanged {
  /// The keys that can print a letter, in the order of `letters`.
  [[nodiscard]] static std::span<const Key> keys() noexcept;
  /// What the layout prints on a key, in lower case, or 0.
  [[nodiscard]] char32_t letter(Key key) const;

  /// One character of UTF-8 for each of `keys()`. A space stands for none.
  std::string_view letters = "',-./0123456789;=abcdefghijklmnopqrstuvwxyz[\\]`";

  static constexpr std::string_view name = "layout_changed";
  static constexpr Category category = Category::system;
  static void fields(auto& self, auto&& visit) { visit("letters", self.letters); }
};

/// The answer to a read of the clipboard. It goes to whoever asked, and not to `on_event`.
struct ClipboardRead {
  int request = 0;
  bool failed = false;
  std::string_view text{};  ///< If it failed, the reason. It lives as long as its `Event`.

  static constexpr std::string_view name = "clipboard_read";
  static constexpr Category category = Category::system;
  static void fields(auto& self, auto&& visit) {
    visit("request", self.request), visit("failed", self.failed), visit("text", self.text);
  }
};

/// Stands for an event of one of the program's own types. Ask for that type, not for this.
struct CustomEvent {
  const std::type_info* type = nullptr;
  std::uint64_t id = 0, root = 0, frame = 0;  ///< How a recording knows it.

  static constexpr std::string_view name = "custom";
  static constexpr Category category = Category::custom;
  static void fields(auto& /*self*/, auto&& /*visit*/) {}
};

using EventData =
    std::variant<WindowClose, WindowOpened, WindowExposed, WindowResized, FramebufferResized,
                 WindowMoved, WindowRescaled, WindowFocused, WindowMinimized, WindowMaximized,
                 WindowFullscreen, KeyPressed, KeyReleased, TextEntered, MouseMoved, MousePressed,
                 MouseReleased, MouseScrolled, MouseCrossed, FilesDropped, GamepadConnected,
                 GamepadDisconnected, GamepadPressed, GamepadReleased, GamepadMoved,
                 MonitorsChanged, LayoutChanged, ClipboardRead, CustomEvent>;

}  // namespace mainspring
