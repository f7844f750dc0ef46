#pragma once

#include <functional>

namespace mainspring {

/// Hands a window's finished frames to the display, for a graphics API other than OpenGL. The
/// window's frames are then paced as GL's are. The thread that draws calls these after each frame's
/// draws. Only `present` is needed.
struct Presenter {
  /// With `vsync`, queue the frame for a refresh of its own, as Vulkan's FIFO mode does. Without,
  /// do not wait for the display. Return false if there was no frame to present.
  std::function<bool(bool vsync)> present{};
  /// Follows `present`. If the API waits for the display when it hands out the next image, get that
  /// here: the library can then tell when the display refreshed.
  std::function<void()> acquire{};
  /// Blocks until the GPU has done the frame's work, so that the library can allow for that time.
  /// It is left out where that would cost speed, so do not rely on it to synchronise.
  std::function<void()> finish{};
  /// Takes the place of `present` for a frame that is not shown. On Wayland, make a new Vulkan
  /// swapchain before the next present: an old one may wait for ever for a frame that was dropped.
  std::function<void()> skip{};
  /// False if `present` never waits for the display. That saves the library from finding it out.
  bool has_vsync = true;
};

}  // namespace mainspring
