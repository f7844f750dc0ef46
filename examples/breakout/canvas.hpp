#pragma once

#include <algorithm>
#include <mainspring/app/gpu.hpp>
#include <string_view>

#include "game.hpp"

/// The field, as large as fits in the middle of `room`.
struct Fit {
  explicit Fit(auto room)
      : scale(std::min(room.width / Game::width, room.height / Game::height)),
        left((room.width - scale * Game::width) / 2),
        top((room.height - scale * Game::height) / 2) {}
  double scale, left, top;
};

// These draw in the field's units.

void fill(mainspring::Gpu& gpu, Box box, unsigned rgb);
/// Each character is 8 units wide and 10 high. It knows digits and small ASCII letters.
void write(mainspring::Gpu& gpu, double x, double y, std::string_view text, unsigned rgb);
