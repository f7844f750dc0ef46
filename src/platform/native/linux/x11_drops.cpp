#include <mutex>
#include <utility>
#include <vector>

#include "platform/native/linux/x11_drops.hpp"
#include "platform/native/linux/x11_reader.hpp"

// Xlib's hook for how an event is decoded. Its header, Xlibint.h, defines macros such as `min`.
using WireToEvent = Bool (*)(Display*, XEvent*, void* wire);
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" WireToEvent XESetWireToEvent(Display* display, int type, WireToEvent decode);

namespace mainspring::detail {
namespace {

// The hook carries no pointer, and runs on whichever thread reads the connection.
constinit WireToEvent decode_as_usual = nullptr;
constinit Atom drop_message = None;
constinit SpinLock drops_lock;  // Guards the list.
std::vector<XClientMessageEvent>& new_drops() {
  static auto* const drops = new std::vector<XClientMessageEvent>;
  return *drops;
}

Bool take_drop(Display* display, XEvent* event, void* wire) {
  const Bool decoded = decode_as_usual(display, event, wire);
  if (decoded != False && event->xclient.message_type == drop_message) {
    const std::lock_guard lock{drops_lock};
    new_drops().push_back(event->xclient);
    event->xclient.message_type = None;  // It still wakes thread 0, and the toolkit ignores it.
  }
  return decoded;
}

std::string read_drop(const std::string& display_name, const XClientMessageEvent& drop,
                      const TransferLimits& limits) {
  X11Reader reader{display_name, limits};
  const auto finish = [&](bool accepted) {
    XEvent reply{};
    reply.xclient.type = ClientMessage;
    reply.xclient.window = static_cast<::Window>(drop.data.l[0]);
    reply.xclient.message_type = reader.atom("XdndFinished");
    reply.xclient.format = 32;
    reply.xclient.data.l[0] = static_cast<long>(drop.window);
    reply.xclient.data.l[1] = accepted ? 1 : 0;
    reply.xclient.data.l[2] = accepted ? static_cast<long>(reader.atom("XdndActionCopy")) : 0;
    XSendEvent(reader.display, reply.xclient.window, False, NoEventMask, &reply);
  };
  try {
    const auto list = reader.convert(reader.atom("XdndSelection"), reader.atom("text/uri-list"),
                                     static_cast<Time>(drop.data.l[2]));
    finish(list.has_value());
    return list.value_or("");
  } catch (const PlatformError&) {
    finish(false);
    throw;
  }
}

}  // namespace

X11Drops::X11Drops(Display* display, const Transfers& transfers)
    : display_(display), transfers_(transfers) {
  drop_message = XInternAtom(display, "XdndDrop", False);
  decode_as_usual = XESetWireToEvent(display, ClientMessage, take_drop);
}

X11Drops::~X11Drops() {
  XESetWireToEvent(display_, ClientMessage, decode_as_usual);
  new_drops().clear();
}

void X11Drops::read_new() {
  std::unique_lock lock{drops_lock};
  const auto drops = std::exchange(new_drops(), {});
  lock.unlock();
  for (const XClientMessageEvent& drop : drops) {
    transfers_.read_drop(
        [name = std::string{XDisplayString(display_)}, drop](const TransferLimits& limits) {
          return read_drop(name, drop, limits);
        },
        drop.window);
  }
}

}  // namespace mainspring::detail
