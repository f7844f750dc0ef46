#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "mainspring/core/named_enum.hpp"
#include "mainspring/platform/monitor.hpp"
#include "mainspring/platform/picture.hpp"

namespace mainspring {

inline constexpr int largest_window_side = 16384;

enum class GlApi : std::uint8_t {
  core,           ///< OpenGL, core profile. Versions before 3.2 have no profiles.
  compatibility,  ///< OpenGL, compatibility profile.
  es,             ///< OpenGL ES.
  none,           ///< No context, for Vulkan and others.
};

struct GlOptions {
  GlApi api = GlApi::core;
  /// The least version. The driver may give a later one.
  int major = 3, minor = 3;
  /// These three are wishes: the nearest that the driver has is taken.
  int samples = 0, depth_bits = 24, stencil_bits = 8;
  /// A framebuffer that can encode sRGB. `glEnable(GL_FRAMEBUFFER_SRGB)` turns that on.
  bool srgb = false;
  bool debug = false;
};

struct SizeLimits {
  std::optional<Size> smallest{}, largest{};
  /// Such as {16, 9}.
  std::optional<Size> aspect{};
};

struct WindowOptions {
  std::string title = "Mainspring";
  /// Each side from 1 to `largest_window_side`.
  Size size{1280, 720};
  bool vsync = true;
  GlOptions gl{};

  std::optional<Position> position{};
  SizeLimits limits{};
  bool resizable = true;
  bool decorated = true;
  /// Stays above other windows.
  bool floating = false;
  /// The framebuffer's alpha shows the desktop through it.
  bool transparent = false;
  bool maximized = false;
  std::optional<Fullscreen> fullscreen{};
  /// The name that the desktop groups it by: the app id on Wayland, the class on X11.
  std::string app_id{};
};

enum class CursorMode : std::uint8_t {
  normal,
  hidden,
  confined,  ///< Visible, and kept inside the window.
  locked,    ///< Hidden, with unbounded motion, raw where the system has that. For cameras.
};

enum class CursorShape : std::uint8_t {
  arrow,
  text,
  crosshair,
  hand,
  resize_horizontal,
  resize_vertical,
  resize_falling,  ///< From top left to bottom right.
  resize_rising,
  resize_all,
  not_allowed,
};

struct CursorImage {
  Picture picture{};
  /// The pixel that points.
  int hot_x = 0, hot_y = 0;
};

using Cursor = std::variant<CursorShape, CursorImage>;

// clang-format off
/// What some platforms lack. Asking for a missing one logs a warning, once, and does nothing,
/// except that fullscreen is then borderless, and the last four of `CursorShape` are arrows.
MAINSPRING_NAMED_ENUM(Feature, std::uint8_t,
  position, floating, opacity, icon, exclusive_fullscreen, pointer_warp, confined_cursor,
  more_cursor_shapes, click_through)
// clang-format on

}  // namespace mainspring
