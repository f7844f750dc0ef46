#pragma once

namespace mainspring {

/// A size in window units, which the pointer uses too. On Wayland and macOS one unit may be
/// several pixels.
struct Size {
  int width = 0;
  int height = 0;
  friend bool operator==(Size, Size) = default;
};

/// A size in pixels, for viewports and pictures.
struct PixelSize {
  int width = 0;
  int height = 0;
  friend bool operator==(PixelSize, PixelSize) = default;
};

/// A place on the desktop, in window units.
struct Position {
  int x = 0;
  int y = 0;
  friend bool operator==(Position, Position) = default;
};

/// A place in a window, or a distance. It is in window units, from the top left, with y down.
struct Point {
  double x = 0;
  double y = 0;
  friend bool operator==(Point, Point) = default;
};

}  // namespace mainspring
