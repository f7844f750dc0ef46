#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "mainspring/core/time.hpp"
#include "platform/native/linux/descriptor.hpp"
#include "platform/native/linux/x11_connection.hpp"

namespace mainspring::detail {

/// Owns the clipboard, and answers those who paste, on a connection and a thread of its own. So no
/// paster or clipboard manager depends on thread 0, or can hold it up.
class X11Owner {
 public:
  /// Throws `PlatformError`.
  explicit X11Owner(const std::string& display_name);
  X11Owner(const X11Owner&) = delete;
  X11Owner& operator=(const X11Owner&) = delete;
  /// Gives a clipboard manager a moment to take the text, which then outlives the program.
  ~X11Owner();

  /// The server knows of it on return.
  void offer(std::string text);

 private:
  using Text = std::shared_ptr<const std::string>;

  /// A text that is too long for one request, and goes in pieces.
  struct Piecemeal {
    ::Window requestor;
    Atom property;
    Atom type;
    Text text;
    std::size_t sent = 0;
  };

  void serve();
  void hand_over();
  /// Handles the events that have come, then waits for more or the deadline.
  void take_turn(TimePoint deadline);
  void answer(const XSelectionRequestEvent& request);
  bool convert(::Window requestor, Atom form, Atom property);
  bool convert_several(::Window requestor, Atom property);
  void send_text(Piecemeal transfer);
  void send_next_piece(const XPropertyEvent& deleted);

  X11Connection x_;
  const Atom clipboard_ = x_.atom("CLIPBOARD");
  const Atom utf8_ = x_.atom("UTF8_STRING");
  const Atom save_targets_ = x_.atom("SAVE_TARGETS");
  const std::size_t piece_size_;
  Doorbell doorbell_;
  std::atomic<bool> stopping_{false};

  std::mutex mutex_;  // Guards the connection, and the three below.
  Text text_;
  std::deque<Piecemeal> transfers_;
  bool handed_over_ = false;

  std::thread thread_;
};

}  // namespace mainspring::detail
