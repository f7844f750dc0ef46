#pragma once

#include <filesystem>
#include <mainspring/mainspring.hpp>

#include "game.hpp"

/// The arrow keys, the pointer or a stick move the paddle. Space, a click or A serves. P or Start
/// pauses, and F11 is fullscreen.
class Breakout final : public mainspring::Application {
 public:
  /// With no file it plays a level of its own.
  explicit Breakout(const std::filesystem::path& level_file = {});

  [[nodiscard]] const Game& game() const { return game_; }

 private:
  class Pause;

  mainspring::Task<> load(std::filesystem::path file);
  void on_event(mainspring::Event& event) override;
  void on_step(mainspring::Step& step) override;
  void on_update(mainspring::Frame& frame) override;

  Level level_;
  Game game_;
  Box ball_before_ = game_.ball;
  Box paddle_before_ = game_.paddle;
  mainspring::Layer* pause_ = nullptr;
};
