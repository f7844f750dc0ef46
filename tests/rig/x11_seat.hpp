#pragma once

#include <cstdint>

/// A keyboard and a pointer for an X server, through XTEST, over a connection of its own.
class X11Seat {
 public:
  X11Seat();
  X11Seat(const X11Seat&) = delete;
  X11Seat& operator=(const X11Seat&) = delete;
  ~X11Seat();

  /// The code is that of linux/input-event-codes.h.
  void key(std::uint32_t code, bool down);
  void tap(std::uint32_t code);
  /// 1 is the left button, 3 the right, and 4 a notch of the wheel.
  void click(unsigned button);
  void move_to(int x, int y);
  void move_by(int dx, int dy);

 private:
  void* display_;
};
