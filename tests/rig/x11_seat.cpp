#include "rig/x11_seat.hpp"

#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>

#include <stdexcept>

namespace {

Display* as_display(void* display) { return static_cast<Display*>(display); }

Atom clipboard_of(Display* display) { return XInternAtom(display, "CLIPBOARD", False); }

}  // namespace

X11Seat::X11Seat() : display_(XOpenDisplay(nullptr)) {
  if (display_ == nullptr) throw std::runtime_error("There is no X display.");
}

X11Seat::~X11Seat() { XCloseDisplay(as_display(display_)); }

void X11Seat::key(std::uint32_t code, bool down) {
  XTestFakeKeyEvent(as_display(display_), code + 8, down ? True : False, CurrentTime);
  XSync(as_display(display_), False);
}

void X11Seat::tap(std::uint32_t code) {
  key(code, true);
  key(code, false);
}

void X11Seat::click(unsigned button) {
  for (const int down : {True, False}) {
    XTestFakeButtonEvent(as_display(display_), button, down, CurrentTime);
  }
  XSync(as_display(display_), False);
}

void X11Seat::move_to(int x, int y) {
  XTestFakeMotionEvent(as_display(display_), -1, x, y, CurrentTime);
  XSync(as_display(display_), False);
}

void X11Seat::move_by(int dx, int dy) {
  XTestFakeRelativeMotionEvent(as_display(display_), dx, dy, CurrentTime);
  XSync(as_display(display_), False);
}

void X11Seat::own_clipboard_and_hang() {
  Display* const display = as_display(display_);
  const Window owner =
      XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, clipboard_of(display), owner, CurrentTime);
  XSync(display, False);
}

bool X11Seat::clipboard_has_owner() {
  return XGetSelectionOwner(as_display(display_), clipboard_of(as_display(display_))) != None;
}
