#include "rig/virtual_seat.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "rig/protocol.hpp"

namespace {

const std::array<wl_message, 2> keyboard_requests{
    {{"keymap", "uhu", untyped.data()}, {"key", "uuu", untyped.data()}}};
const std::array<wl_message, 5> pointer_requests{{{"motion", "uff", untyped.data()},
                                                  {"motion_absolute", "uuuuu", untyped.data()},
                                                  {"button", "uuu", untyped.data()},
                                                  {"axis", "uuf", untyped.data()},
                                                  {"frame", "", untyped.data()}}};
const std::array<wl_message, 1> manager_requests{{{"create", "on", untyped.data()}}};

const wl_interface keyboard_type = describe("zwp_virtual_keyboard_v1", 1, keyboard_requests);
const wl_interface pointer_type = describe("zwlr_virtual_pointer_v1", 1, pointer_requests);
const wl_interface keyboards_type =
    describe("zwp_virtual_keyboard_manager_v1", 1, manager_requests);
const wl_interface pointers_type = describe("zwlr_virtual_pointer_manager_v1", 1, manager_requests);

std::uint32_t milliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint32_t>(now / std::chrono::milliseconds{1});
}

}  // namespace

VirtualSeat::VirtualSeat(const char* layout) : display_(wl_display_connect(nullptr)) {
  if (display_ == nullptr) throw std::runtime_error("There is no Wayland display.");
  seat_ = bind_global(display_, nullptr, wl_seat_interface, 1);
  keyboards_ = bind_global(display_, nullptr, keyboards_type, 1);
  pointers_ = bind_global(display_, nullptr, pointers_type, 1);
  if (keyboards_ == nullptr || pointers_ == nullptr) {
    throw std::runtime_error("The compositor offers no virtual input.");
  }
  keyboard_ = wl_proxy_marshal_flags(keyboards_, 0, &keyboard_type, 1, 0, seat_, nullptr);
  pointer_ = wl_proxy_marshal_flags(pointers_, 0, &pointer_type, 1, 0, seat_, nullptr);
  send_keymap(layout);
  wl_display_roundtrip(display_);
}

VirtualSeat::~VirtualSeat() {
  for (wl_proxy* proxy : {pointer_, keyboard_, pointers_, keyboards_, seat_}) {
    wl_proxy_destroy(proxy);
  }
  wl_display_disconnect(display_);
}

void VirtualSeat::send_keymap(const char* layout) {
  xkb_context* const context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
  const xkb_rule_names names{"evdev", "pc105", layout, "", ""};
  xkb_keymap* const keymap =
      xkb_keymap_new_from_names(context, &names, XKB_KEYMAP_COMPILE_NO_FLAGS);
  const std::unique_ptr<char, void (*)(void*)> text{
      xkb_keymap_get_as_string(keymap, XKB_KEYMAP_FORMAT_TEXT_V1), std::free};
  xkb_keymap_unref(keymap);
  xkb_context_unref(context);

  const std::size_t size = std::strlen(text.get()) + 1;
  const int file = memfd_create("keymap", MFD_CLOEXEC);
  if (write(file, text.get(), size) < 0) throw std::runtime_error("Cannot write the keymap.");
  wl_proxy_marshal_flags(keyboard_, 0, nullptr, 1, 0, WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, file,
                         static_cast<std::uint32_t>(size));
  close(file);
}

void VirtualSeat::key(std::uint32_t code, bool down) {
  wl_proxy_marshal_flags(keyboard_, 1, nullptr, 1, 0, milliseconds(), code, down ? 1U : 0U);
  wl_display_flush(display_);
}

void VirtualSeat::button(std::uint32_t code, bool down) {
  wl_proxy_marshal_flags(pointer_, 2, nullptr, 1, 0, milliseconds(), code, down ? 1U : 0U);
  wl_proxy_marshal_flags(pointer_, 4, nullptr, 1, 0);
  wl_display_roundtrip(display_);
}

void VirtualSeat::move_to(double x, double y) {
  constexpr std::uint32_t extent = 1'000'000;
  wl_proxy_marshal_flags(pointer_, 1, nullptr, 1, 0, milliseconds(),
                         static_cast<std::uint32_t>(x * extent),
                         static_cast<std::uint32_t>(y * extent), extent, extent);
  wl_proxy_marshal_flags(pointer_, 4, nullptr, 1, 0);
  wl_display_roundtrip(display_);
}
