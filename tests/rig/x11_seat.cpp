#include "rig/x11_seat.hpp"

#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>

#include <stdexcept>

namespace {

Display* as_display(void* display) { return static_cast<Display*>(display); }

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
