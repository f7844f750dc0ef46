#pragma once

#include <mutex>
#include <vector>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/events/event.hpp"

namespace mainspring {

/// Carries events from any threads to one. Nothing is lost or reordered. Only under a backlog do
/// neighbouring moves, and neighbouring changes of a window's geometry, merge into their sum.
class alignas(detail::cache_line) EventMailbox {
 public:
  static constexpr std::size_t merge_from = 1024;

  /// Any thread.
  void post(Event event) {
    const std::lock_guard lock{lock_};
    if (pending_.size() >= merge_from && merge(event)) return;
    pending_.push_back(std::move(event));
    if (pending_.capacity() - pending_.size() < 6) return;
    const auto* const ahead = reinterpret_cast<const char*>(&pending_.back() + 5);
    detail::prefetch_to_write(ahead);
    detail::prefetch_to_write(ahead + detail::cache_line);
  }

  /// Replaces the contents of `events` with all that was posted since the last call. Pass the
  /// same vector each time, and nothing is allocated.
  void take(std::vector<Event>& events);

 private:
  bool merge(const Event& event);

  detail::SpinLock lock_;  // Guards the list.
  std::vector<Event> pending_;
};

}  // namespace mainspring
