#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "mainspring/events/geometry.hpp"

namespace mainspring {

/// Red, green, blue and alpha, not premultiplied.
using Color = std::array<std::uint8_t, 4>;

/// An icon, a cursor or a screenshot. Rows go from top to bottom.
struct Picture {
  PixelSize size{};
  std::vector<Color> pixels{};

  /// Throws `UsageError` outside the picture.
  [[nodiscard]] Color at(int x, int y) const;

  /// Throws `UsageError` unless `size` is positive and `pixels` fills it. `what` names it.
  void check(const char* what) const;

  friend bool operator==(const Picture&, const Picture&) = default;
};

}  // namespace mainspring
