#pragma once

#include <functional>

namespace mainspring {

/// While it lives, SIGINT and SIGTERM, or Ctrl+C and closing the console on Windows, call
/// `on_signal` from a thread of ours. A second Ctrl+C ends the process at once, with a message.
/// A signal for which the program has set its own handler is left alone. An `Application` has one.
class QuitSignals {
 public:
  /// `on_signal` must be brief, and must not make or destroy a `QuitSignals`.
  explicit QuitSignals(std::function<void()> on_signal);
  QuitSignals(const QuitSignals&) = delete;
  QuitSignals& operator=(const QuitSignals&) = delete;
  ~QuitSignals();

 private:
  std::function<void()> on_signal_;
};

}  // namespace mainspring
