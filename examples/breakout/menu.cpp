#include "menu.hpp"

#include <array>

#include "canvas.hpp"

namespace ms = mainspring;

namespace {

/// The choice that is `by` places on from `now`.
template <class T, std::size_t size>
T shifted(const std::array<T, size>& choices, const T& now, int by) {
  const auto place = std::find(choices.begin(), choices.end(), now) - choices.begin();
  return *(choices.begin() + std::clamp<std::ptrdiff_t>(place + by, 0, size - 1));
}

}  // namespace

// Nothing moves, so no frame need run until the player acts.
Menu::Menu(double& speed) : speed_(speed) {
  app().set_paused(true);
  app().set_on_demand(true);
}

void Menu::on_detach() {
  app().set_paused(false);
  app().set_on_demand(app().options().on_demand);
}

void Menu::on_event(ms::Event& event) { event.handled = event.in(ms::Category::input); }

void Menu::change(int by) {
  using Limit = std::optional<double>;
  const ms::Timing now = app().timing();
  if (row_ == 0) speed_ = shifted(std::array{0.5, 0.75, 1.0, 1.5, 2.0}, speed_, by);
  if (row_ == 1) app().set_step_rate(shifted(std::array{60.0, 120.0, 240.0}, now.step_rate, by));
  if (row_ == 2) {
    app().set_frame_rate(shifted(std::array<Limit, 3>{20, 30, std::nullopt}, now.frame_rate, by));
  }
}

void Menu::on_update(ms::Frame& frame) {
  const ms::Input& input = frame.raw_input();
  const auto presses = [&](ms::Key key, ms::GamepadButton button) {
    return input.presses(key) + input.presses(button);
  };
  using Pad = ms::GamepadButton;
  row_ += presses(ms::Key::down, Pad::down) - presses(ms::Key::up, Pad::up);
  row_ = std::clamp(row_, 0, 2);
  const int by = presses(ms::Key::right, Pad::right) - presses(ms::Key::left, Pad::left);
  if (by != 0) change(by);

  const ms::Timing timing = app().timing();
  const std::array lines{
      fmt::format("speed percent {:>7}", speed_ * 100),
      fmt::format("steps a second {:>6}", timing.step_rate),
      fmt::format("frame limit {:>9}",
                  timing.frame_rate ? fmt::to_string(*timing.frame_rate) : "display"),
      std::string{},
      fmt::format("hold {} to slow down", ms::to_utf8(input.letter(ms::Key::s))),
      fmt::format("{} goes on", ms::to_utf8(input.letter(ms::Key::p)))};
  frame.draw([lines, chosen = row_](ms::Gpu& gpu) {
    fill(gpu, {100, 115, 200, 124}, 0x242E42);
    for (int row = 0; const std::string& line : lines) {
      write(gpu, 116, 127 + 18 * row, line, row == chosen ? 0xF2C94C : 0xDDE3EE);
      ++row;
    }
  });
}
