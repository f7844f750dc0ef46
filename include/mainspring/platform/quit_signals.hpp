#pragma once

#include <functional>

namespace mainspring {

/// While it lives, each way in which the system asks a program to end calls `on_signal`, from a
/// thread of ours: SIGINT, SIGTERM and SIGHUP, or on Windows Ctrl+C, closing the console and
/// logging off. A second Ctrl+C ends the process at once, with a message. A signal that the program
/// handles or ignores itself is left alone, as is SIGHUP under `nohup`. An `Application` has one.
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
