#pragma once

#include <mainspring/mainspring.hpp>

/// Pauses the game while it is up, and lets the arrow keys or the D-pad change its timing.
class Menu final : public mainspring::Layer {
 public:
  /// `speed` is the game's time scale, and outlives the menu.
  explicit Menu(double& speed);

 private:
  void on_event(mainspring::Event& event) override;
  void on_update(mainspring::Frame& frame) override;
  void on_detach() override;
  void change(int by);

  double& speed_;
  int row_ = 0;
};
