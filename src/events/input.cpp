#include "mainspring/events/input.hpp"

#include <limits>
#include <utility>

#include "core/overloaded.hpp"

namespace mainspring {
namespace {

bool exists(int gamepad) { return gamepad >= 0 && gamepad < most_gamepads; }

bool exists(GamepadAxis axis) { return static_cast<std::size_t>(axis) < gamepad_axis_count; }

}  // namespace

bool Input::connected(int gamepad) const {
  return exists(gamepad) && gamepads_[static_cast<std::size_t>(gamepad)].connected;
}

double Input::axis(GamepadAxis axis, int gamepad) const {
  if (!exists(gamepad) || !exists(axis)) return 0;
  return gamepads_[static_cast<std::size_t>(gamepad)].axes[static_cast<std::size_t>(axis)];
}

void Input::advance() {
  if (std::exchange(any_press_, false)) presses_ = {};
  released_.reset();
  pointer_delta_ = scroll_ = {};
  text_.clear();
}

void Input::hold_as(const Input& other) {
  released_ |= down_ & ~other.down_;
  down_ = other.down_;
  pointer_ = other.pointer_;
  layout_ = other.layout_;
  gamepads_ = other.gamepads_;
}

void Input::press(Button button) {
  if (button.index_ == 0 || down_[button.index_]) return;
  down_[button.index_] = any_press_ = true;
  std::uint16_t& count = presses_[button.index_];
  if (count < std::numeric_limits<std::uint16_t>::max()) ++count;
}

void Input::release(std::size_t first, std::size_t count) {
  for (std::size_t index = first; index < first + count; ++index) {
    if (down_[index]) released_[index] = true;
    down_[index] = false;
  }
}

void Input::apply(const Event& event, bool captured) {
  const auto set_gamepad = [&](int gamepad, bool connected) {
    if (!exists(gamepad)) return;
    gamepads_[static_cast<std::size_t>(gamepad)] = {.connected = connected};
    release(Button::first_of_gamepad(gamepad), gamepad_button_count);
  };
  const detail::Overloaded apply_data{
      [&](const KeyPressed& key) {
        if (!captured && !key.repeat) press(key.key);
      },
      [&](const KeyReleased& key) { release(Button{key.key}.index_); },
      [&](const TextEntered& typed) {
        if (!captured) text_ += typed.text();
      },
      [&](const MouseMoved& move) {
        if (captured) return;
        pointer_ = {move.x, move.y};
        pointer_delta_ = {pointer_delta_.x + move.dx, pointer_delta_.y + move.dy};
      },
      [&](const MousePressed& click) {
        if (captured) return;
        pointer_ = {click.x, click.y};
        press(click.button);
      },
      [&](const MouseReleased& click) { release(Button{click.button}.index_); },
      [&](const MouseScrolled& wheel) {
        if (!captured) scroll_ = {scroll_.x + wheel.dx, scroll_.y + wheel.dy};
      },
      [&](const WindowFocused& focus) {
        if (!focus.focused) release(0, Button::first_of_gamepad(0));
      },
      [&](const LayoutChanged& layout) { layout_ = layout; },
      [&](const GamepadConnected& pad) { set_gamepad(pad.gamepad, true); },
      [&](const GamepadDisconnected& pad) { set_gamepad(pad.gamepad, false); },
      [&](const GamepadPressed& pad) {
        if (!captured) press({pad.button, pad.gamepad});
      },
      [&](const GamepadReleased& pad) {
        release(Button{pad.button, pad.gamepad}.index_);
      },
      [&](const GamepadMoved& pad) {
        if (!exists(pad.gamepad) || !exists(pad.axis)) return;
        gamepads_[static_cast<std::size_t>(pad.gamepad)].axes[static_cast<std::size_t>(pad.axis)] =
            captured ? 0 : pad.value;
      },
      [](const auto& /*other*/) {}};
  std::visit(apply_data, event.data);
}

}  // namespace mainspring
