#pragma once

#include <optional>
#include <vector>

#include "mainspring/events/mailbox.hpp"
#include "mainspring/platform/window.hpp"

namespace mainspring {

class Application;

/// All that one frame reads from outside the program.
struct FrameInput {
  /// When it took its events. Steps do not run past this.
  TimePoint now{};
  /// What `Frame::time()` gives.
  Duration time{};
  /// Whether the compositor has stopped showing the main window.
  bool covered = false;
  std::vector<Event> events{};
  /// Set it to quit after this frame.
  bool last = false;
};

/// Stands between the platform and the hooks. Recording and replay are taps.
class FrameTap {
 public:
  virtual ~FrameTap() = default;

  /// The first state of a window that the application's constructor opens. Thread 0.
  virtual void on_open(WindowId /*window*/, WindowState& /*state*/) {}

  // These run on the frame thread.

  /// A tap that answers decides when frames start, and none of them is replaced. It is asked again
  /// whenever an event arrives, and may take the live events from the mailbox.
  [[nodiscard]] virtual std::optional<TimePoint> next_frame(Application& /*app*/,
                                                            EventMailbox& /*live*/) {
    return std::nullopt;
  }
  /// Comes before any hook of the frame.
  virtual void on_frame(Application& /*app*/, FrameInput& /*input*/) {}
};

}  // namespace mainspring
