#pragma once

#include <vector>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/events/event.hpp"

namespace mainspring {

/// Carries events from any threads to one. Nothing is lost or reordered. Only under a backlog do
/// neighbouring moves, and neighbouring changes of a window's geometry, merge into their sum.
class EventMailbox {
 public:
  static constexpr std::size_t merge_from = 1024;

  /// Any thread.
  void post(Event event);

  /// Replaces the contents of `events` with all that was posted since the last call. Pass the
  /// same vector each time, and nothing is allocated.
  void take(std::vector<Event>& events);

 private:
  bool merge(const Event& event);

  detail::SpinLock lock_;  // Guards the list.
  std::vector<Event> pending_;
};

}  // namespace mainspring
