#pragma once

#include <array>
#include <vector>

/// A place as a fraction of the window, from its top left, or a speed in window heights a second.
struct Vec {
  float x = 0;
  float y = 0;
};

/// All that one frame draws.
struct Scene {
  struct Sprite {
    Vec place;
    float depth;  ///< From 0, far away, to 1, right before the eye.
    float light;
  };

  static constexpr std::size_t columns = 241;

  std::vector<Sprite> flakes;           ///< The farthest first.
  std::array<float, columns> ground{};  ///< The top of the settled snow, from left to right.
  float time = 0;
};
