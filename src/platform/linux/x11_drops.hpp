#pragma once

#include <map>

#include "platform/linux/transfers.hpp"
#include "platform/linux/x11_connection.hpp"

namespace mainspring::detail {

/// Receives what is dropped on our windows. GLFW goes on answering the drag, but never sees the
/// drop: it cannot take a long list, and reads past the end of a malformed one. Thread 0.
class X11Drops {
 public:
  X11Drops(Display* display, const Transfers& transfers);
  X11Drops(const X11Drops&) = delete;
  X11Drops& operator=(const X11Drops&) = delete;
  ~X11Drops();

  /// Starts to read each drop that has come since the last call.
  void read_new();

  std::map<::Window, NativeSystem::Inject> windows;

 private:
  Display* display_;
  const Transfers& transfers_;
};

}  // namespace mainspring::detail
