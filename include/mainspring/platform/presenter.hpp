#pragma once

#include "mainspring/events/geometry.hpp"

namespace mainspring {

/// Hands a window's finished frames to the display. A window with a GL context has one that swaps.
/// For another API, give the window one of your own, and its frames are paced in the same way. Each
/// call comes from the thread that draws, after that frame's draws unless it says otherwise.
class Presenter {
 public:
  virtual ~Presenter() = default;

  /// With `wait_for_vsync` it must queue the frame for a refresh of its own. Without, it must not
  /// block: vsync is off, or the library has waited for the display itself.
  virtual void present(bool wait_for_vsync) = 0;
  /// Whether `present` can block until a refresh. If not, and the system tells of no refreshes, a
  /// limiter holds the rate. It is asked once.
  [[nodiscard]] virtual bool has_vsync() { return true; }

  /// An application is about to draw a frame of this size. A hand-made loop does not call it.
  virtual void begin_frame(PixelSize /*framebuffer*/) {}
  /// Blocks until the GPU has done the frame's work. The time that it takes is the GPU's share.
  virtual void finish() {}
  /// It takes the place of `present` for a frame that is not shown.
  virtual void skip() {}
};

}  // namespace mainspring
