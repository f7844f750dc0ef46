#include "backends/glfw/gamepad_tracker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace mainspring::detail {

std::array<double, gamepad_axis_count> GamepadTracker::shape(const GamepadSample& sample) const {
  // What is left of the travel is stretched, so that a value leaves 0 with no jump.
  const auto live = [this](double travel) {
    return std::max(0.0, travel - dead_zone_) / (1 - dead_zone_);
  };
  std::array<double, gamepad_axis_count> axes{};
  for (const std::size_t x : {0U, 2U}) {  // Round for a stick, so that it keeps its direction.
    const double travel = std::hypot(sample.axes[x], sample.axes[x + 1]);
    if (travel <= dead_zone_) continue;
    for (const std::size_t axis : {x, x + 1}) {
      axes[axis] = sample.axes[axis] / travel * std::min(1.0, live(travel));
    }
  }
  for (const std::size_t trigger : {4U, 5U}) axes[trigger] = live((sample.axes[trigger] + 1) / 2);
  return axes;
}

void GamepadTracker::update(int gamepad, const std::optional<GamepadSample>& sample) {
  Pad& known = pads_.at(static_cast<std::size_t>(gamepad));
  if (!sample && !known.connected) return;
  if (!std::exchange(known.connected, sample.has_value())) {
    emit_(GamepadConnected{gamepad, sample->model});
  }
  // One that is unplugged first lets go of everything.
  const GamepadSample now = sample.value_or(GamepadSample{});
  for (std::size_t index = 0; index < gamepad_button_count; ++index) {
    if (std::exchange(known.buttons[index], now.buttons[index]) == now.buttons[index]) continue;
    const auto button = static_cast<GamepadButton>(index);
    emit_(now.buttons[index] ? EventData{GamepadPressed{gamepad, button}}
                             : EventData{GamepadReleased{gamepad, button}});
  }
  const auto axes = shape(now);
  for (std::size_t index = 0; index < gamepad_axis_count; ++index) {
    if (std::exchange(known.axes[index], axes[index]) == axes[index]) continue;
    emit_(GamepadMoved{gamepad, static_cast<GamepadAxis>(index), axes[index]});
  }
  if (!sample) emit_(GamepadDisconnected{gamepad});
}

bool GamepadTracker::any_connected() const {
  return std::any_of(pads_.begin(), pads_.end(), [](const Pad& one) { return one.connected; });
}

}  // namespace mainspring::detail
