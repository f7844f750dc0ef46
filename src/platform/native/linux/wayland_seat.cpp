#include "platform/native/linux/wayland_seat.hpp"

#include <linux/input-event-codes.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace mainspring::detail {
namespace {

/// These do not repeat.
bool is_modifier(std::uint32_t key) {
  constexpr std::array<std::uint32_t, 8> modifiers{KEY_LEFTSHIFT, KEY_RIGHTSHIFT, KEY_LEFTCTRL,
                                                   KEY_RIGHTCTRL, KEY_LEFTALT,    KEY_RIGHTALT,
                                                   KEY_LEFTMETA,  KEY_RIGHTMETA};
  return std::find(modifiers.begin(), modifiers.end(), key) != modifiers.end();
}

}  // namespace

WaylandSeat::WaylandSeat(wl_display* display) {
  static constexpr wl_registry_listener listener{
      [](void* self, wl_registry* registry, std::uint32_t name, const char* interface,
         std::uint32_t /*version*/) {
        static_cast<WaylandSeat*>(self)->on_global(registry, name, interface);
      },
      [](void* /*self*/, wl_registry* /*registry*/, std::uint32_t /*name*/) {}};
  wl_registry* const registry = wl_display_get_registry(display);
  wl_registry_add_listener(registry, &listener, this);
  wl_display_roundtrip(display);
  wl_registry_destroy(registry);
}

WaylandSeat::~WaylandSeat() {
  on_capabilities(0);
  if (data_devices_ != nullptr) wl_data_device_manager_destroy(data_devices_);
  if (seat_ != nullptr) wl_seat_destroy(seat_);
}

void WaylandSeat::on_global(wl_registry* registry, std::uint32_t name, const char* interface) {
  static constexpr wl_seat_listener listener{
      [](void* self, wl_seat* /*seat*/, std::uint32_t capabilities) {
        static_cast<WaylandSeat*>(self)->on_capabilities(capabilities);
      },
      nullptr};
  // Version 1 has all that we need, and the fewest events.
  const auto bind = [&]<class Proxy>(Proxy*& proxy, const wl_interface& wanted) {
    if (proxy != nullptr || std::string_view{interface} != wanted.name) return false;
    proxy = static_cast<Proxy*>(wl_registry_bind(registry, name, &wanted, 1));
    return true;
  };
  bind(data_devices_, wl_data_device_manager_interface);
  if (bind(seat_, wl_seat_interface)) wl_seat_add_listener(seat_, &listener, this);
}

void WaylandSeat::on_capabilities(std::uint32_t capabilities) {
  const auto follow = [&]<class Device>(Device*& device, std::uint32_t bit, auto get) {
    const bool present = (capabilities & bit) != 0;
    if (present == (device != nullptr)) return;
    if (!present) return wl_proxy_destroy(reinterpret_cast<wl_proxy*>(std::exchange(device, {})));
    device = get(seat_);
    wl_proxy_add_dispatcher(reinterpret_cast<wl_proxy*>(device), on_input, this, nullptr);
  };
  follow(keyboard_, WL_SEAT_CAPABILITY_KEYBOARD, wl_seat_get_keyboard);
  if (keyboard_ == nullptr) keys_.reset();
  follow(pointer_, WL_SEAT_CAPABILITY_POINTER, wl_seat_get_pointer);
}

int WaylandSeat::on_input(const void* self, void* device, std::uint32_t /*opcode*/,
                          const wl_message* message, wl_argument* arguments) {
  const std::string_view event = message->name;
  if (event == "keymap") close(arguments[1].h);
  const auto& seat = *static_cast<const WaylandSeat*>(self);
  if (event == "enter" || event == "key" || event == "button") seat.serial_ = arguments[0].u;
  if (event == "key" && !is_modifier(arguments[2].u))
    seat.keys_[arguments[2].u % seat.keys_.size()] = arguments[3].u != 0;
  if (event == "leave" && device == seat.keyboard_) seat.keys_.reset();
  return 0;
}

}  // namespace mainspring::detail
