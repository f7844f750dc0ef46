#include "platform/linux/x11_clipboard.hpp"

#include <poll.h>

#include <X11/Xatom.h>
#include <X11/Xlib.h>

namespace mainspring::detail {
namespace {

constexpr std::size_t largest_text = 16U << 20U;

class Request {
 public:
  Request(Display* display, TimePoint deadline, const std::function<bool()>& stopped)
      : display_(display), deadline_(deadline), stopped_(stopped) {
    XSelectInput(display_, window_, PropertyChangeMask);
  }

  std::string read() {
    if (auto text = convert(atom("UTF8_STRING"))) return std::move(*text);
    std::string text;
    for (const char latin1 : convert(XA_STRING).value_or("")) {
      text += to_utf8(static_cast<unsigned char>(latin1));
    }
    return text;
  }

 private:
  Atom atom(const char* name) { return XInternAtom(display_, name, False); }

  /// Nothing if there is no owner, or if it has no such form.
  std::optional<std::string> convert(Atom form) {
    XConvertSelection(display_, atom("CLIPBOARD"), form, property_, window_, CurrentTime);
    if (next_event(SelectionNotify).xselection.property == None) return std::nullopt;
    std::string text;
    if (take_property(text) != atom("INCR")) return text;

    // A long text comes in pieces, each after we delete the last. An empty one ends it.
    for (;;) {
      if (next_event(PropertyNotify).xproperty.state != PropertyNewValue) continue;
      const std::size_t before = text.size();
      if (take_property(text) != None && text.size() == before) return text;
    }
  }

  Atom take_property(std::string& text) {
    Atom type = None;
    int bits = 0;
    unsigned long count = 0;
    unsigned long left = 0;
    unsigned char* data = nullptr;
    XGetWindowProperty(display_, window_, property_, 0, largest_text / 4, True, AnyPropertyType,
                       &type, &bits, &count, &left, &data);
    const std::unique_ptr<unsigned char, int (*)(void*)> owned{data, XFree};
    if (left > 0 || text.size() + count > largest_text) {
      throw PlatformError("The clipboard holds more than 16 MB of text.");
    }
    if (bits == 8) text.append(data, data + count);
    return type;
  }

  XEvent next_event(int type) {
    for (;;) {
      if (stopped_()) throw PlatformError("The read of the clipboard was stopped.");
      if (Clock::now() >= deadline_) {
        throw PlatformError("The program that owns the clipboard did not answer in time.");
      }
      if (XPending(display_) == 0) {
        pollfd connection{XConnectionNumber(display_), POLLIN, 0};
        poll(&connection, 1, 20);
        continue;
      }
      XEvent event;
      XNextEvent(display_, &event);
      if (event.type == type) return event;
    }
  }

  Display* display_;
  TimePoint deadline_;
  const std::function<bool()>& stopped_;
  ::Window window_ =
      XCreateSimpleWindow(display_, XDefaultRootWindow(display_), 0, 0, 1, 1, 0, 0, 0);
  Atom property_ = atom("MAINSPRING_CLIPBOARD");
};

}  // namespace

ClipboardText read_x11_clipboard(const std::string& display_name, TimePoint deadline,
                                 const std::function<bool()>& stopped) {
  const std::unique_ptr<Display, int (*)(Display*)> display{XOpenDisplay(display_name.c_str()),
                                                            XCloseDisplay};
  if (!display) return {.error = "The X server refused a second connection."};
  try {
    return {.text = Request{display.get(), deadline, stopped}.read()};
  } catch (const PlatformError& error) {
    return {.error = error.what()};
  }
}

}  // namespace mainspring::detail
