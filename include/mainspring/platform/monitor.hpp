#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mainspring/events/geometry.hpp"

namespace mainspring {

/// It names one monitor for as long as that stays plugged in, and is never reused.
using MonitorId = std::uint32_t;

struct VideoMode {
  PixelSize size{};
  /// In whole hertz. 0 if the system does not say, or, in a request, for the highest.
  int refresh_rate = 0;
  friend bool operator==(const VideoMode&, const VideoMode&) = default;
};

struct Monitor {
  MonitorId id = 0;
  std::string name{};
  Position position{};
  /// The part that panels leave free.
  Position work_position{};
  Size work_size{};
  /// As the monitor claims, or 0.
  int width_mm = 0, height_mm = 0;
  double scale = 1;
  VideoMode mode{};
  std::vector<VideoMode> modes{};
};

struct Fullscreen {
  /// By default, and if that one is gone, the monitor that the window is on.
  std::optional<MonitorId> monitor{};
  /// Set it for exclusive fullscreen in the nearest such mode. Without it the window is borderless
  /// and the monitor keeps its mode.
  std::optional<VideoMode> mode{};
};

}  // namespace mainspring
