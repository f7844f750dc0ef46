#include "rig/x11_peer.hpp"

#include <X11/Xlib.h>

#include <array>
#include <stdexcept>

namespace {

Display* x(void* display) { return static_cast<Display*>(display); }

XEvent next_of_type(Display* display, int type) {
  XEvent event{};
  while (event.type != type) XNextEvent(display, &event);
  return event;
}

}  // namespace

X11Peer::X11Peer() : display_(XOpenDisplay(nullptr)) {
  if (display_ == nullptr) throw std::runtime_error("There is no X display.");
  window_ = make_window(false);
}

X11Peer::~X11Peer() { XCloseDisplay(x(display_)); }

Atom X11Peer::atom(const char* name) const { return XInternAtom(x(display_), name, False); }

Window X11Peer::make_window(bool vanish) const {
  const Window window =
      XCreateSimpleWindow(x(display_), XDefaultRootWindow(x(display_)), 0, 0, 1, 1, 0, 0, 0);
  if (vanish) XDestroyWindow(x(display_), window);
  return window;
}

void X11Peer::own(const char* selection) {
  XSetSelectionOwner(x(display_), atom(selection), window_, CurrentTime);
  XSync(x(display_), False);
}

bool X11Peer::has_owner(const char* selection) {
  return XGetSelectionOwner(x(display_), atom(selection)) != None;
}

void X11Peer::ask_for_text(bool vanish) {
  const Window requestor = vanish ? make_window(false) : window_;
  XGrabServer(x(display_));
  XConvertSelection(x(display_), atom("CLIPBOARD"), atom("UTF8_STRING"), atom("PASTED"), requestor,
                    CurrentTime);
  if (vanish) XDestroyWindow(x(display_), requestor);
  XUngrabServer(x(display_));
  XSync(x(display_), False);
}

std::string X11Peer::answer_request(const std::optional<std::string>& text) {
  const XSelectionRequestEvent request =
      next_of_type(x(display_), SelectionRequest).xselectionrequest;
  std::string pasted;
  if (text) {
    XChangeProperty(x(display_), request.requestor, request.property, request.target, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(text->data()),
                    static_cast<int>(text->size()));
  } else {
    ask_for_text(false);
    next_of_type(x(display_), SelectionNotify);
    Atom type = None;
    int bits = 0;
    unsigned long count = 0;
    unsigned long left = 0;
    unsigned char* data = nullptr;
    XGetWindowProperty(x(display_), window_, atom("PASTED"), 0, 1024, True, AnyPropertyType, &type,
                       &bits, &count, &left, &data);
    pasted.assign(data, data + count);
    XFree(data);
  }
  XEvent reply{};
  reply.xselection = {SelectionNotify,
                      0,
                      False,
                      nullptr,
                      request.requestor,
                      request.selection,
                      request.target,
                      request.property,
                      request.time};
  XSendEvent(x(display_), request.requestor, False, NoEventMask, &reply);
  XSync(x(display_), False);
  return pasted;
}

void X11Peer::drop_on(std::uintptr_t window, bool vanish) {
  constexpr long version_5 = 5L << 24;
  const auto source = static_cast<long>(vanish ? make_window(true) : window_);
  const auto send = [&](const char* type, std::array<long, 3> data) {
    XEvent event{};
    event.xclient = {ClientMessage, 0, False, nullptr, window, atom(type), 32, {}};
    std::copy(data.begin(), data.end(), event.xclient.data.l);
    XSendEvent(x(display_), window, False, NoEventMask, &event);
  };
  if (!vanish) own("XdndSelection");
  send("XdndEnter", {source, version_5, static_cast<long>(atom("text/uri-list"))});
  send("XdndPosition", {source, 0, 0});
  send("XdndDrop", {source, 0, CurrentTime});
  XSync(x(display_), False);
}

bool X11Peer::drop_was_accepted() {
  for (;;) {
    const XClientMessageEvent message = next_of_type(x(display_), ClientMessage).xclient;
    if (message.message_type == atom("XdndFinished")) return message.data.l[1] != 0;
  }
}
