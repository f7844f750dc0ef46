#include "platform/native/linux/x11_reader.hpp"

namespace mainspring::detail {

std::string X11Reader::clipboard() {
  if (auto text = convert(atom("CLIPBOARD"), atom("UTF8_STRING"))) return std::move(*text);
  std::string text;
  for (const char latin1 : convert(atom("CLIPBOARD"), XA_STRING).value_or("")) {
    text += to_utf8(static_cast<unsigned char>(latin1));
  }
  return text;
}

std::optional<std::string> X11Reader::convert(Atom selection, Atom form, Time time) {
  XConvertSelection(display, selection, form, property_, window, time);
  if (next_event(SelectionNotify).xselection.property == None) return std::nullopt;
  std::string text;
  if (take_property(text) != atom("INCR")) return text;

  // A long text comes in pieces, each after we delete the last. An empty one ends it.
  for (text.clear();;) {
    if (next_event(PropertyNotify).xproperty.state != PropertyNewValue) continue;
    const std::size_t before = text.size();
    if (take_property(text) != None && text.size() == before) return text;
  }
}

Atom X11Reader::take_property(std::string& text) {
  const auto [type, bits, count, left, data] =
      read_property(window, property_, largest_transfer / 4, true);
  limits_.check(text.size() + count + left);
  if (bits == 8) text.append(data.get(), data.get() + count);
  return type;
}

XEvent X11Reader::next_event(int type) {
  for (;;) {
    limits_.check();
    if (X11Errors::connection_is_lost()) throw PlatformError("The X server has gone.");
    if (XPending(display) == 0) {
      TransferLimits::wait_for(XConnectionNumber(display));
      continue;
    }
    XEvent event;
    XNextEvent(display, &event);
    if (event.type == type) return event;
  }
}

}  // namespace mainspring::detail
