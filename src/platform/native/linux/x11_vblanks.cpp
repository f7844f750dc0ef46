#include "platform/native/linux/x11_vblanks.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "mainspring/core/detail/quiet_pipes.hpp"
// Last, because Xlib's macros would replace names in the others.
#include "platform/native/linux/x11_connection.hpp"
// The two requests are made by hand, so that users need no library beside Xlib.
#include <X11/Xlibint.h>
#include <X11/extensions/presentproto.h>

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

/// The driver asks for such events too, and each client gets those of all.
constexpr std::uint32_t our_serial = 0x4D535052;

Bool keep_event(Display* display, XGenericEventCookie* cookie, xEvent* wire) {
  const auto& generic = *reinterpret_cast<xGenericEvent*>(wire);
  *cookie = {.type = GenericEvent,
             .serial = 0,
             .send_event = False,
             .display = display,
             .extension = generic.extension,
             .evtype = generic.evtype,
             .cookie = 0,
             .data = nullptr};
  const std::size_t size = sizeof(xEvent) + 4 * std::size_t{generic.length};
  if (generic.evtype == PresentCompleteNotify && size >= sizeof(xPresentCompleteNotify)) {
    cookie->data = std::malloc(size);  // Xlib frees it.
    if (cookie->data != nullptr) std::memcpy(cookie->data, wire, size);
  }
  return True;
}

class PresentVblanks final : public Vblanks {
 public:
  PresentVblanks(const char* display_name, std::uintptr_t window)
      : display_name_(display_name), window_(static_cast<std::uint32_t>(window)) {}

  [[nodiscard]] ClockKind kind() const override { return ClockKind::x11_present; }

  // The event has the vblank's time in it, so it can wait on the socket until the next frame.
  std::optional<Vblank> poll() override {
    if (X11Errors::connection_is_lost()) return std::nullopt;
    const QuietPipes quiet;
    if (!std::exchange(tried_, true)) connect();
    if (!connection_) return std::nullopt;
    const std::optional<Vblank> vblank = read_events();
    if (!asked_at_) {
      asked_at_ = Clock::now();
      send<xPresentNotifyMSCReq>(X_PresentNotifyMSC, [this](auto& request) {
        request.window = window_;
        request.serial = our_serial;
        request.divisor = 1;  // The next one, whatever its number.
      });
    }
    return vblank;
  }

  // The server would keep an event for each of the driver's presents.
  void rest() override {
    if (X11Errors::connection_is_lost()) return;
    const QuietPipes quiet;
    connection_.reset();
    asked_at_.reset();
    tried_ = false;
  }

 private:
  void connect() {
    try {
      connection_.emplace(display_name_);
    } catch (const PlatformError&) {
      return;
    }
    Display* const display = connection_->display;
    int unused = 0;
    if (XQueryExtension(display, PRESENT_NAME, &opcode_, &unused, &unused) == False)
      return connection_.reset();
    XESetWireToEventCookie(display, opcode_, keep_event);
    send<xPresentSelectInputReq>(X_PresentSelectInput, [&](auto& request) {
      request.eid = static_cast<std::uint32_t>(XAllocID(display));
      request.window = window_;
      request.eventMask = PresentCompleteNotifyMask;
    });
  }

  template <class Request, class Fill>
  void send(std::uint8_t type, Fill fill) {
    Display* const display = connection_->display;
    LockDisplay(display);
    if (void* const place = _XGetRequest(display, static_cast<CARD8>(opcode_), sizeof(Request))) {
      Request request{};  // That place need not be aligned for it.
      request.reqType = static_cast<CARD8>(opcode_);
      request.presentReqType = type;
      request.length = sizeof(Request) / 4;
      fill(request);
      std::memcpy(place, &request, sizeof request);
    }
    UnlockDisplay(display);
    if (display->synchandler != nullptr) display->synchandler(display);
    XFlush(display);
  }

  std::optional<Vblank> read_events() {
    Display* const display = connection_->display;
    std::optional<Vblank> vblank;
    while (XEventsQueued(display, QueuedAfterReading) > 0) {
      XEvent event;
      XNextEvent(display, &event);
      if (XGetEventData(display, &event.xcookie) == False) continue;
      const auto* const done = static_cast<const xPresentCompleteNotify*>(event.xcookie.data);
      if (done != nullptr && done->kind == PresentCompleteKindNotifyMSC &&
          done->serial == our_serial && asked_at_) {
        // A server on another machine has another clock.
        const TimePoint time{std::chrono::microseconds{done->ust % (std::uint64_t{1} << 52U)}};
        if (time > *asked_at_ - 50ms && time < Clock::now() + 5ms)
          vblank = {.time = time, .counter = done->msc};
        asked_at_.reset();
      }
      XFreeEventData(display, &event.xcookie);
    }
    return vblank;
  }

  const std::string display_name_;
  const std::uint32_t window_;
  bool tried_ = false;
  std::optional<X11Connection> connection_;
  int opcode_ = 0;
  std::optional<TimePoint> asked_at_;  // Of the request that has no answer yet.
};

}  // namespace

std::unique_ptr<Vblanks> make_x11_vblanks(const char* display_name, std::uintptr_t window) {
  return std::make_unique<PresentVblanks>(display_name, window);
}

}  // namespace mainspring::detail
