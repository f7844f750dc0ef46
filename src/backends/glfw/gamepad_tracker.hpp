#pragma once

#include <array>
#include <functional>
#include <optional>

#include "mainspring/events/event.hpp"

namespace mainspring::detail {

/// One look at a gamepad. Every axis, the triggers too, goes from -1 to 1.
struct GamepadSample {
  std::string_view model{};
  std::array<bool, gamepad_button_count> buttons{};
  std::array<double, gamepad_axis_count> axes{0, 0, 0, 0, -1, -1};
};

/// Gamepads have no events of their own. This makes them, from the differences between samples.
class GamepadTracker {
 public:
  GamepadTracker(double dead_zone, std::function<void(EventData)> emit)
      : dead_zone_(dead_zone), emit_(std::move(emit)) {}

  /// No sample means that it is not connected.
  void update(int gamepad, const std::optional<GamepadSample>& sample);
  [[nodiscard]] bool connected(int gamepad) const { return pad(gamepad).connected; }
  [[nodiscard]] bool any_connected() const;

 private:
  struct Pad {
    bool connected = false;
    std::array<bool, gamepad_button_count> buttons{};
    std::array<double, gamepad_axis_count> axes{};
  };

  [[nodiscard]] const Pad& pad(int gamepad) const {
    return pads_.at(static_cast<std::size_t>(gamepad));
  }
  [[nodiscard]] std::array<double, gamepad_axis_count> shape(const GamepadSample& sample) const;

  double dead_zone_;
  std::function<void(EventData)> emit_;
  std::array<Pad, most_gamepads> pads_{};
};

}  // namespace mainspring::detail
