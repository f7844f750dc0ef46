#pragma once

#include <memory>
#include <string>

#include "mainspring/core/error.hpp"

// After ours, whose names its macros would replace.
#include <X11/Xatom.h>
#include <X11/Xlib.h>

namespace mainspring::detail {

/// The value of a window's property. Xlib gives 32-bit items as longs.
struct X11Property {
  Atom type = None;
  int bits = 0;
  unsigned long count = 0;
  unsigned long bytes_left = 0;
  std::unique_ptr<unsigned char, int (*)(void*)> data{nullptr, XFree};
};

/// A connection beside the toolkit's, with a window that is never shown. One thread at a time.
class X11Connection {
 public:
  /// Throws `PlatformError`.
  explicit X11Connection(const std::string& display_name);
  X11Connection(const X11Connection&) = delete;
  X11Connection& operator=(const X11Connection&) = delete;
  ~X11Connection();

  [[nodiscard]] Atom atom(const char* name) const { return XInternAtom(display, name, False); }
  /// Reads at most `length` units of four bytes. With `remove`, one that was read whole is deleted.
  [[nodiscard]] X11Property read_property(::Window of, Atom name, long length, bool remove) const;

  Display* const display;
  ::Window window = None;
};

/// While it lives, neither an X error nor a lost connection ends the process, as Xlib would have
/// it. Another program can cause an error at any time, by closing a window that we are answering.
class X11Errors {
 public:
  /// `wake` ends the wait of thread 0 on `display`.
  X11Errors(Display* display, void (*wake)());
  X11Errors(const X11Errors&) = delete;
  X11Errors& operator=(const X11Errors&) = delete;
  ~X11Errors();

  [[nodiscard]] static bool connection_is_lost() noexcept;

 private:
  XIOErrorHandler replaced_io_handler_;
};

}  // namespace mainspring::detail
