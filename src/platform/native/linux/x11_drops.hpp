#pragma once

#include "platform/native/linux/transfers.hpp"
#include "platform/native/linux/x11_connection.hpp"

namespace mainspring::detail {

/// Receives what is dropped on our windows. The toolkit goes on answering the drag, but never sees
/// the drop, since its reader may not cope with a long or a malformed list. Thread 0.
class X11Drops {
 public:
  X11Drops(Display* display, const Transfers& transfers);
  X11Drops(const X11Drops&) = delete;
  X11Drops& operator=(const X11Drops&) = delete;
  ~X11Drops();

  /// Starts to read each drop that has come since the last call.
  void read_new();

 private:
  Display* display_;
  const Transfers& transfers_;
};

}  // namespace mainspring::detail
