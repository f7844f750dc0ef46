#include <atomic>
#include <cstdlib>

#include "dispatch/alarms.hpp"
#include "mainspring/core/log.hpp"
// Last, because Xlib's macros would replace names in the others.
#include "platform/native/linux/x11_connection.hpp"
// For LockDisplay.
#include <X11/Xlibint.h>

// Xlib has it from 1.7. Without it, the handler of a lost connection must not return.
// NOLINTNEXTLINE(readability-identifier-naming, readability-redundant-declaration)
extern "C" [[gnu::weak]] void XSetIOErrorExitHandler(Display*, void (*)(Display*, void*), void*);

namespace mainspring::detail {
namespace {

constinit std::atomic<XErrorHandler> programs_handler{nullptr};
constinit std::atomic<void (*)()> wake_thread_0{nullptr};
constinit std::atomic<bool> lost{false};
constinit std::atomic<int> living_errors{0};  // Odd while an `X11Errors` lives.

int on_x_error(Display* display, XErrorEvent* error) {
  if (const XErrorHandler handler = programs_handler) return handler(display, error);
  log::library(log::Level::debug, "X error {} for request {} was ignored.", error->error_code,
               error->request_code);
  return 0;
}

[[noreturn]] void end_without_server() {
  log::library(log::Level::critical, "The connection to the X server was lost.");
  std::_Exit(EXIT_FAILURE);
}

int on_lost_connection(Display* /*display*/) {
  if (XSetIOErrorExitHandler == nullptr) end_without_server();
  if (lost.exchange(true)) return 0;
  // A driver may wait for the server for ever, and then the shutdown never ends.
  Alarms::instance().call_at(Clock::now() + std::chrono::seconds{10}, [now = living_errors.load()] {
    if (living_errors == now) end_without_server();
  });
  return 0;
}

void survive_loss_of(Display* display) {
  if (XSetIOErrorExitHandler == nullptr) return;
  const auto go_on = [](Display* broken, void* /*unused*/) {
    // Expecting an exit, Xlib has locked out the other threads, and has let go of the mutex that
    // its caller still counts on.
    if (const auto wake = wake_thread_0.load()) wake();
    XUnlockDisplay(broken);
    LockDisplay(broken);
  };
  XSetIOErrorExitHandler(display, go_on, nullptr);
}

}  // namespace

X11Connection::X11Connection(const std::string& display_name)
    : display(XOpenDisplay(display_name.c_str())) {
  if (display == nullptr) throw PlatformError("The X server refused a second connection.");
  survive_loss_of(display);
  window = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSelectInput(display, window, PropertyChangeMask);
}

X11Connection::~X11Connection() { XCloseDisplay(display); }

X11Property X11Connection::read_property(::Window of, Atom name, long length, bool remove) const {
  X11Property property;
  unsigned char* data = nullptr;
  XGetWindowProperty(display, of, name, 0, length, remove ? True : False, AnyPropertyType,
                     &property.type, &property.bits, &property.count, &property.bytes_left, &data);
  property.data.reset(data);
  return property;
}

X11Errors::X11Errors(Display* display, void (*wake)())
    : replaced_io_handler_(XSetIOErrorHandler(on_lost_connection)) {
  lost = false;
  ++living_errors;
  wake_thread_0 = wake;
  survive_loss_of(display);
  const XErrorHandler before = XSetErrorHandler(nullptr);
  const XErrorHandler xlibs_own = XSetErrorHandler(on_x_error);
  programs_handler = before != xlibs_own ? before : nullptr;
}

X11Errors::~X11Errors() {
  ++living_errors;
  XSetIOErrorHandler(replaced_io_handler_);
  // A handler that the program has set meanwhile stays.
  const XErrorHandler current = XSetErrorHandler(programs_handler);
  if (current != on_x_error) XSetErrorHandler(current);
}

bool X11Errors::connection_is_lost() noexcept { return lost; }

}  // namespace mainspring::detail
