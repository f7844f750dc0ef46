#pragma once

#include <cstdint>

struct wl_display;
struct wl_proxy;

/// A keyboard and a pointer for a wlroots compositor, over a connection of its own. It must live
/// as long as a client needs the seat to have them.
class VirtualSeat {
 public:
  /// `layout` is an XKB name, such as "us".
  explicit VirtualSeat(const char* layout = "us");
  VirtualSeat(const VirtualSeat&) = delete;
  VirtualSeat& operator=(const VirtualSeat&) = delete;
  ~VirtualSeat();

  /// The codes are those of linux/input-event-codes.h.
  void key(std::uint32_t code, bool down);
  void button(std::uint32_t code, bool down);
  /// To a fraction of the output.
  void move_to(double x, double y);

 private:
  void send_keymap(const char* layout);

  wl_display* display_;
  wl_proxy* seat_ = nullptr;
  wl_proxy* keyboards_ = nullptr;
  wl_proxy* pointers_ = nullptr;
  wl_proxy* keyboard_ = nullptr;
  wl_proxy* pointer_ = nullptr;
};
