#pragma once

#include "mainspring/platform/platform.hpp"

namespace mainspring::detail {

/// What the application needs of a platform beyond the public interface.
struct PlatformAccess {
  static const std::shared_ptr<Wakeup>& wakeup(const Platform& platform) {
    return platform.wakeup_;
  }

  /// A window whose state follows the events that are acknowledged, not those that are emitted.
  /// Unless it opens `at_once`, it is shown as it opens.
  static std::shared_ptr<Window> open_deferred(Platform& platform, const WindowOptions& options,
                                               EventCallback callback, bool at_once) {
    return platform.open_window(options, std::move(callback), true, at_once);
  }

  /// Where windows open and close.
  static const Queue& openings(const Platform& platform) { return platform.openings_.queue(); }
  /// Serves that queue and the dialogs'. Returns whether it ran any task.
  static bool serve_at_top(Platform& platform);
  /// Ends the dialogs' thread, if they have one. Thread 0 serves them from then on.
  static void take_dialogs_back(Platform& platform);
  static void wait(Platform& platform, TimePoint deadline);

  /// Asks thread 0 to leave any loop of the system's.
  static void begin_quitting(Platform& platform) {
    platform.quitting_ = true;
    platform.wake();
  }
};

}  // namespace mainspring::detail
