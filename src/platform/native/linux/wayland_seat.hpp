#pragma once

#include <wayland-client.h>

#include <bitset>
#include <cstdint>

namespace mainspring::detail {

/// Our own view of the seat that the toolkit uses. The compositor lets a program take the clipboard
/// only with the serial number of a recent input event, and a toolkit keeps those to itself. Thread
/// 0.
class WaylandSeat {
 public:
  explicit WaylandSeat(wl_display* display);
  WaylandSeat(const WaylandSeat&) = delete;
  WaylandSeat& operator=(const WaylandSeat&) = delete;
  ~WaylandSeat();

  /// Each is null if the compositor has none.
  [[nodiscard]] wl_seat* seat() const noexcept { return seat_; }
  [[nodiscard]] wl_data_device_manager* data_devices() const noexcept { return data_devices_; }
  [[nodiscard]] std::uint32_t last_serial() const noexcept { return serial_; }
  [[nodiscard]] bool has_key_down() const noexcept { return keys_.any(); }

 private:
  void on_global(wl_registry* registry, std::uint32_t name, const char* interface);
  void on_capabilities(std::uint32_t capabilities);
  static int on_input(const void* self, void* device, std::uint32_t opcode,
                      const wl_message* message, wl_argument* arguments);

  wl_seat* seat_ = nullptr;
  wl_data_device_manager* data_devices_ = nullptr;
  wl_keyboard* keyboard_ = nullptr;
  wl_pointer* pointer_ = nullptr;
  mutable std::uint32_t serial_ = 0;
  mutable std::bitset<1024> keys_;
};

}  // namespace mainspring::detail
