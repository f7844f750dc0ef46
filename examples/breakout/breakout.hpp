#pragma once

#include <filesystem>
#include <mainspring/mainspring.hpp>

#include "game.hpp"

/// The arrow keys, the pointer or a stick move the paddle. Space, a click or A serves. Holding S or
/// X is slow motion. P or Start pauses and shows the options, and F11 is fullscreen.
class Breakout final : public mainspring::Application {
 public:
  /// With no file it plays a level of its own.
  explicit Breakout(const std::filesystem::path& level_file = {});

  [[nodiscard]] const Game& game() const { return game_; }

 private:
  mainspring::Task<> load(std::filesystem::path file);
  void show_menu(bool shown);
  void on_event(mainspring::Event& event) override;
  void on_step(mainspring::Step& step) override;
  void on_update(mainspring::Frame& frame) override;

  Level level_;
  Game game_;
  Box ball_before_ = game_.ball;
  Box paddle_before_ = game_.paddle;
  bool follows_pointer_ = false;
  double speed_ = 1;
  mainspring::Layer* menu_ = nullptr;
};
