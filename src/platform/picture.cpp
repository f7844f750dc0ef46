#include "mainspring/platform/picture.hpp"

#include <fmt/format.h>

#include "mainspring/core/error.hpp"

namespace mainspring {

Color Picture::at(int x, int y) const {
  check("The picture");
  if (x < 0 || y < 0 || x >= size.width || y >= size.height) {
    throw UsageError(fmt::format("The pixel ({}, {}) is outside a picture of {}x{}.", x, y,
                                 size.width, size.height));
  }
  return pixels[static_cast<std::size_t>(std::int64_t{y} * size.width + x)];
}

void Picture::check(const char* what) const {
  if (size.width <= 0 || size.height <= 0 ||
      std::int64_t{size.width} * size.height != std::ssize(pixels)) {
    throw UsageError(fmt::format(
        "{} is {}x{} but has {} pixels. Give it a positive size, and width times height pixels.",
        what, size.width, size.height, pixels.size()));
  }
}

}  // namespace mainspring
