#pragma once

#include <array>
#include <bitset>
#include <string>

#include "mainspring/events/event.hpp"
#include "mainspring/events/geometry.hpp"

namespace mainspring {

namespace detail {
class WindowSet;
}

/// Anything that can be held down. Keys and buttons convert to it.
class Button {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Button(Key key) : index_(within(static_cast<std::size_t>(key), key_count, 0)) {}
  constexpr Button(MouseButton button)
      : index_(within(static_cast<std::size_t>(button), mouse_button_count, key_count)) {}
  constexpr Button(GamepadButton button, int gamepad = 0)
      : index_(gamepad < 0 || gamepad >= most_gamepads
                   ? 0
                   : within(static_cast<std::size_t>(button), gamepad_button_count,
                            first_of_gamepad(gamepad))) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Input;

  static constexpr std::size_t first_of_gamepad(int gamepad) {
    return key_count + mouse_button_count +
           static_cast<std::size_t>(gamepad) * gamepad_button_count;
  }
  // A value out of range is `Key::unknown`, which is never down.
  static constexpr std::size_t within(std::size_t value, std::size_t count, std::size_t first) {
    return value < count ? first + value : 0;
  }

  std::size_t index_;
};

/// The state of the input over one frame or one step, derived from the events alone. A tap within
/// it shows as both pressed and released. Nothing stays down after focus is lost.
class Input {
 public:
  /// Whether it is held at the end. For a second gamepad, write `down({GamepadButton::a, 1})`.
  [[nodiscard]] bool down(Button button) const { return down_[button.index_]; }
  /// Whether it went down, or came up. Key repeat does not count.
  [[nodiscard]] bool pressed(Button button) const { return presses(button) > 0; }
  [[nodiscard]] bool released(Button button) const { return released_[button.index_]; }
  /// How often it went down, for when a long frame holds several taps.
  [[nodiscard]] int presses(Button button) const { return presses_[button.index_]; }

  [[nodiscard]] Point pointer() const { return pointer_; }
  [[nodiscard]] Point pointer_delta() const { return pointer_delta_; }
  [[nodiscard]] Point scroll() const { return scroll_; }
  /// What was typed, in UTF-8.
  [[nodiscard]] std::string_view text() const { return text_; }
  /// What the user's layout prints on a key, as `KeyPressed::letter` would give it.
  [[nodiscard]] char32_t letter(Key key) const { return layout_.letter(key); }

  [[nodiscard]] bool connected(int gamepad = 0) const;
  /// 0 for a gamepad that is not connected.
  [[nodiscard]] double axis(GamepadAxis axis, int gamepad = 0) const;

  // For a loop of your own: call `advance` once a frame, then `apply` for each event.

  /// Forgets what happened, and keeps what is held.
  void advance();
  /// Of an event that an overlay `captured`, only what lets go of something counts.
  void apply(const Event& event, bool captured = false);

 private:
  friend detail::WindowSet;
  /// Takes over what `other` holds. What is let go that way counts as released.
  void hold_as(const Input& other);

  static constexpr std::size_t button_count =
      key_count + mouse_button_count + most_gamepads * gamepad_button_count;

  struct Gamepad {
    bool connected = false;
    std::array<double, gamepad_axis_count> axes{};
  };

  void press(Button button);
  void release(std::size_t first, std::size_t count = 1);

  std::bitset<button_count> down_;
  std::bitset<button_count> released_;
  std::array<std::uint16_t, button_count> presses_{};
  bool any_press_ = false;
  Point pointer_;
  Point pointer_delta_;
  Point scroll_;
  std::string text_;
  LayoutChanged layout_;
  std::array<Gamepad, most_gamepads> gamepads_{};
};

}  // namespace mainspring
