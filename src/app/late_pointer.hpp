#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "mainspring/app/frame_tap.hpp"

namespace mainspring::detail {

/// Adds up the pointer's motion since each recent frame took its events. Moves enter and leave the
/// mailbox under its lock, so each is either among a frame's events or late for it, and never both.
class LatePointer {
 public:
  /// Any thread.
  void post(EventMailbox& mailbox, Event event, Point motion) {
    const std::lock_guard lock{lock_};
    add(moves_after(newest_), event.window, motion);
    mailbox.post(std::move(event));
  }

  /// The frame thread.
  void take(EventMailbox& mailbox, std::uint64_t frame, std::vector<Event>& events) {
    const std::lock_guard lock{lock_};
    moves_after(newest_ = frame).clear();
    mailbox.take(events);
  }

  /// The taps hear of it before any further frame begins. Any thread.
  [[nodiscard]] Point since(std::uint64_t frame, WindowId window,
                            const std::vector<std::shared_ptr<FrameTap>>& taps) {
    const std::lock_guard lock{lock_};
    Point sum;
    if (newest_ - frame >= moves_.size()) return sum;
    for (std::uint64_t after = frame; after <= newest_; ++after) {
      for (const auto& [in, motion] : moves_after(after)) {
        if (in == window) sum = {sum.x + motion.x, sum.y + motion.y};
      }
    }
    for (const auto& tap : taps) tap->on_late_pointer(frame, window, sum);
    return sum;
  }

 private:
  using Moves = std::vector<std::pair<WindowId, Point>>;

  Moves& moves_after(std::uint64_t frame) { return moves_[frame % moves_.size()]; }
  static void add(Moves& moves, WindowId window, Point motion) {
    for (auto& [in, sum] : moves) {
      if (in != window) continue;
      sum = {sum.x + motion.x, sum.y + motion.y};
      return;
    }
    moves.emplace_back(window, motion);
  }

  SpinLock lock_;  // Guards the rest.
  std::array<Moves, FrameTap::late_pointer_frames> moves_;
  std::uint64_t newest_ = 0;
};

}  // namespace mainspring::detail
