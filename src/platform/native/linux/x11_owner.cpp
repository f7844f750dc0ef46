#include <poll.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/threads.hpp"
#include "mainspring/core/utf8.hpp"
#include "platform/native/linux/transfers.hpp"
// Last, because Xlib's macros would replace names in the others.
#include "platform/native/linux/x11_owner.hpp"

namespace mainspring::detail {
namespace {

constexpr Duration manager_patience = std::chrono::milliseconds{1500};

/// A quarter of the longest request, which the server counts in units of four bytes.
std::size_t choose_piece_size(Display* display) {
  return static_cast<std::size_t>(
      std::max(XExtendedMaxRequestSize(display), XMaxRequestSize(display)));
}

std::string to_latin1(const std::string& utf8) {
  std::string text;
  for (const char32_t letter : from_utf8(utf8).value_or(U"")) {
    text += letter <= 0xFF ? static_cast<char>(letter) : '?';
  }
  return text;
}

/// Xlib takes 32-bit items as longs.
template <class Item>
void set_property(Display* display, ::Window window, Atom property, Atom type,
                  std::span<const Item> items) {
  XChangeProperty(display, window, property, type, sizeof(Item) == 1 ? 8 : 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(items.data()),
                  static_cast<int>(items.size()));
}

}  // namespace

X11Owner::X11Owner(const std::string& display_name)
    : x_(display_name),
      piece_size_(choose_piece_size(x_.display)),
      thread_(start_thread("clipboard", [this] { serve(); })) {}

X11Owner::~X11Owner() {
  stopping_ = true;
  doorbell_.ring();
  thread_.join();
}

void X11Owner::offer(std::string text) {
  const std::lock_guard lock{mutex_};
  text_ = std::make_shared<const std::string>(std::move(text));
  XSetSelectionOwner(x_.display, clipboard_, x_.window, CurrentTime);
  XSync(x_.display, False);
  doorbell_.ring();  // That may have taken events off the socket.
}

void X11Owner::serve() {
  while (!stopping_ && !X11Errors::connection_is_lost()) take_turn(never);
  if (stopping_) hand_over();
}

void X11Owner::hand_over() {
  if (XGetSelectionOwner(x_.display, clipboard_) != x_.window) return;
  // With no manager, the server refuses at once.
  XConvertSelection(x_.display, x_.atom("CLIPBOARD_MANAGER"), save_targets_, None, x_.window,
                    CurrentTime);
  const TimePoint deadline = Clock::now() + manager_patience;
  while (!handed_over_ && Clock::now() < deadline) take_turn(deadline);
}

void X11Owner::take_turn(TimePoint deadline) {
  if (std::unique_lock lock{mutex_}; XPending(x_.display) > 0) {
    XEvent event;
    XNextEvent(x_.display, &event);
    if (event.type == SelectionRequest) answer(event.xselectionrequest);
    if (event.type == PropertyNotify) send_next_piece(event.xproperty);
    if (event.type == SelectionNotify) handed_over_ = stopping_;
    return;
  }
  std::array<pollfd, 2> watched{
      {{XConnectionNumber(x_.display), POLLIN, 0}, {doorbell_.number(), POLLIN, 0}}};
  poll(watched.data(), watched.size(), deadline == never ? -1 : 20);
  doorbell_.drain();
}

void X11Owner::answer(const XSelectionRequestEvent& request) {
  // The oldest clients name no property, and expect the form's name to be used.
  const Atom property = request.property != None ? request.property : request.target;
  const bool done = request.target == x_.atom("MULTIPLE")
                        ? convert_several(request.requestor, property)
                        : convert(request.requestor, request.target, property);
  XEvent reply{};
  reply.xselection.type = SelectionNotify;
  reply.xselection.requestor = request.requestor;
  reply.xselection.selection = request.selection;
  reply.xselection.target = request.target;
  reply.xselection.property = done ? property : None;
  reply.xselection.time = request.time;
  XSendEvent(x_.display, request.requestor, False, NoEventMask, &reply);
}

bool X11Owner::convert(::Window requestor, Atom form, Atom property) {
  if (!text_) return false;
  if (form == x_.atom("TARGETS")) {
    const std::array<Atom, 4> forms{form, x_.atom("MULTIPLE"), utf8_, XA_STRING};
    set_property<Atom>(x_.display, requestor, property, XA_ATOM, forms);
  } else if (form == save_targets_) {
    set_property<Atom>(x_.display, requestor, property, x_.atom("NULL"), {});
  } else if (form == utf8_) {
    send_text({requestor, property, form, text_});
  } else if (form == XA_STRING) {
    send_text({requestor, property, form, std::make_shared<const std::string>(to_latin1(*text_))});
  } else {
    return false;
  }
  return true;
}

/// The property holds pairs of a form and a property. A pair that fails gets `None` as its second.
bool X11Owner::convert_several(::Window requestor, Atom property) {
  constexpr long most_atoms = 64;
  const auto [type, bits, count, left, data] =
      x_.read_property(requestor, property, most_atoms, false);
  if (bits != 32) return false;
  const std::span pairs{reinterpret_cast<Atom*>(data.get()), count / 2 * 2};
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    if (!convert(requestor, pairs[at], pairs[at + 1])) pairs[at + 1] = None;
  }
  set_property<Atom>(x_.display, requestor, property, type, pairs);
  return true;
}

void X11Owner::send_text(Piecemeal transfer) {
  const std::string& text = *transfer.text;
  std::erase_if(transfers_, [&](const Piecemeal& old) {
    return old.requestor == transfer.requestor && old.property == transfer.property;
  });
  if (text.size() <= piece_size_) {
    return set_property<char>(x_.display, transfer.requestor, transfer.property, transfer.type,
                              text);
  }
  XSelectInput(x_.display, transfer.requestor, PropertyChangeMask);
  const std::array size{static_cast<long>(text.size())};
  set_property<long>(x_.display, transfer.requestor, transfer.property, x_.atom("INCR"), size);
  if (transfers_.size() == most_pastes) transfers_.pop_front();
  transfers_.push_back(std::move(transfer));
}

void X11Owner::send_next_piece(const XPropertyEvent& deleted) {
  const auto transfer =
      std::find_if(transfers_.begin(), transfers_.end(), [&](const Piecemeal& at) {
        return at.requestor == deleted.window && at.property == deleted.atom;
      });
  if (deleted.state != PropertyDelete || transfer == transfers_.end()) return;
  const auto piece = std::string_view{*transfer->text}.substr(transfer->sent, piece_size_);
  set_property<char>(x_.display, transfer->requestor, transfer->property, transfer->type, piece);
  transfer->sent += piece.size();
  if (piece.empty()) transfers_.erase(transfer);
}

}  // namespace mainspring::detail
