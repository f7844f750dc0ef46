#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mainspring/platform/window_options.hpp"

namespace mainspring::detail {

/// What the setters have asked for since thread 0 last looked. The values are checked.
struct WindowChanges {
  enum class Placement : std::uint8_t { minimized, maximized, restored };

  std::optional<std::string> title{};
  std::optional<Size> size{};
  std::optional<Position> position{};
  std::optional<SizeLimits> limits{};
  std::optional<bool> resizable{}, decorated{}, floating{}, click_through{}, visible{};
  std::optional<double> opacity{};
  std::optional<std::vector<Picture>> icon{};
  std::optional<Placement> placement{};
  std::optional<std::optional<Fullscreen>> fullscreen{};
  bool focus = false, attention = false;
  std::optional<Cursor> cursor{};
  std::optional<CursorMode> cursor_mode{};
  std::optional<Point> pointer{};
};

}  // namespace mainspring::detail
