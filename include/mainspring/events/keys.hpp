#pragma once

#include <cstdint>

#include "mainspring/core/named_enum.hpp"

namespace mainspring {

// clang-format off
/// A key's position, named after what a US keyboard has there. The values are GLFW's.
MAINSPRING_NAMED_ENUM(Key, std::uint16_t,
  unknown, space = 32, apostrophe = 39, comma = 44, minus, period, slash,
  digit_0, digit_1, digit_2, digit_3, digit_4, digit_5, digit_6, digit_7, digit_8, digit_9,
  semicolon = 59, equal = 61,
  a = 65, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
  left_bracket, backslash, right_bracket, grave_accent = 96, world_1 = 161, world_2,
  escape = 256, enter, tab, backspace, insert, del, right, left, down, up,
  page_up, page_down, home, end, caps_lock = 280, scroll_lock, num_lock, print_screen, pause,
  f1 = 290, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12,
  f13, f14, f15, f16, f17, f18, f19, f20, f21, f22, f23, f24, f25,
  keypad_0 = 320, keypad_1, keypad_2, keypad_3, keypad_4, keypad_5, keypad_6, keypad_7, keypad_8,
  keypad_9, keypad_decimal, keypad_divide, keypad_multiply, keypad_subtract, keypad_add,
  keypad_enter, keypad_equal,
  left_shift = 340, left_control, left_alt, left_super,
  right_shift, right_control, right_alt, right_super, menu)

MAINSPRING_NAMED_ENUM(MouseButton, std::uint8_t,
  left, right, middle, back, forward, button_6, button_7, button_8)

/// Named as on an Xbox pad: `a` is the lowest of the four.
MAINSPRING_NAMED_ENUM(GamepadButton, std::uint8_t,
  a, b, x, y, left_bumper, right_bumper, back, start, guide, left_stick, right_stick,
  up, right, down, left)

/// Sticks go from -1 to 1, with y down. Triggers go from 0 to 1.
MAINSPRING_NAMED_ENUM(GamepadAxis, std::uint8_t,
  left_x, left_y, right_x, right_y, left_trigger, right_trigger)

inline constexpr std::size_t key_count = static_cast<std::size_t>(Key::menu) + 1;
// clang-format on
inline constexpr std::size_t mouse_button_count =
    static_cast<std::size_t>(MouseButton::button_8) + 1;
inline constexpr std::size_t gamepad_button_count =
    static_cast<std::size_t>(GamepadButton::left) + 1;
inline constexpr std::size_t gamepad_axis_count =
    static_cast<std::size_t>(GamepadAxis::right_trigger) + 1;

/// Gamepads are numbered from 0 to one below this.
inline constexpr int most_gamepads = 16;

}  // namespace mainspring
