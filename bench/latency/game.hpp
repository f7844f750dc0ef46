#pragma once

#include <cmath>
#include <utility>

#include "latency/probe.hpp"

/// The tutorial's game, at 60 steps a second. Each press starts or stops the square, so each gives
/// a sample. It tells from the drawn positions alone which presses a picture shows.
class Game {
 public:
  static constexpr double step_rate = 60;

  void step(int presses) {
    presses_ += presses;
    before_ = x_;
    x_ += presses_ % 2 / step_rate;
    ++steps_;
  }

  /// `delta` is the time that the frame stands for, in seconds.
  Probe::Seen draw(double interpolation, double delta) {
    const double at = std::lerp(before_, x_, interpolation);
    const double speed = (at - std::exchange(drawn_, at)) / delta;
    const double to_go = std::abs(speed - presses_ % 2);
    return {.presses = to_go < 1 - unseen ? presses_ : presses_ - 1,
            .settled = to_go < unseen ? presses_ : presses_ - 1,
            .steps = std::exchange(steps_, 0)};
  }

 private:
  static constexpr double unseen = 0.03;  // Of full speed.

  int presses_ = 0, steps_ = 0;
  double x_ = 0, before_ = 0, drawn_ = 0;
};
