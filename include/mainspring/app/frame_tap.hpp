#pragma once

#include <vector>

#include "mainspring/events/mailbox.hpp"
#include "mainspring/platform/window.hpp"

namespace mainspring {

class Application;

/// All that one frame reads from outside the program.
struct FrameInput {
  /// When it took its events.
  TimePoint now{};
  /// What `Frame::time()` gives.
  Duration time{};
  /// From `now` until `Frame::display_time()`.
  Duration lead{};
  /// Whether the compositor has stopped showing the main window.
  bool covered = false;
  std::vector<Event> events{};
  /// Set it to quit after this frame.
  bool last = false;
  /// The usual time from one frame to the next, or zero if there is none. Steps lock onto it.
  Duration period{};
  /// A recording of version 1 sets it. Each step then waits until it has ended.
  bool steps_trail = false;
};

/// Sees each frame's input before the hooks do, and may change it. A recording is a tap.
class FrameTap {
 public:
  virtual ~FrameTap() = default;

  /// The first state of a window that the application's constructor opens. Thread 0.
  virtual void on_open(WindowId /*window*/, WindowState& /*state*/) {}

  /// Comes before any hook of the frame. The frame thread.
  virtual void on_frame(Application& app, FrameInput& input) = 0;

  /// What `Gpu::late_pointer` is about to give. It runs on the GL queue and must be brief, because
  /// input waits for it. It comes before `late_pointer_frames` more frames have begun.
  virtual void on_late_pointer(std::uint64_t /*frame*/, WindowId /*window*/, Point& /*motion*/) {}
  static constexpr std::size_t late_pointer_frames = 8;
};

/// A tap that also decides when frames start, in place of the display, as a replay and a test do.
/// None of its frames is replaced. Of several, the first decides.
class FrameSource : public FrameTap {
 public:
  /// When the next frame starts. It is asked again, on the frame thread, whenever an event arrives,
  /// and may take the live events from the mailbox.
  [[nodiscard]] virtual TimePoint next_frame(Application& app, EventMailbox& live) = 0;
};

}  // namespace mainspring
