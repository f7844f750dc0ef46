#include "mainspring/events/mailbox.hpp"

#include <algorithm>
#include <mutex>

namespace mainspring {
namespace {

// A resize arrives as a run of these, so they are one another's neighbours.
bool is_geometry(const Event& event) {
  return event.get_if<WindowResized>() != nullptr || event.get_if<WindowMoved>() != nullptr ||
         event.get_if<FramebufferResized>() != nullptr || event.get_if<WindowExposed>() != nullptr;
}

}  // namespace

bool EventMailbox::merge(const Event& event) {
  if (const auto* const move = event.get_if<MouseMoved>()) {
    auto* const last = pending_.back().get_if<MouseMoved>();
    if (last == nullptr || pending_.back().window != event.window) return false;
    *last = {move->x, move->y, last->dx + move->dx, last->dy + move->dy};
    pending_.back().time = event.time;
    return true;
  }
  if (!is_geometry(event)) return false;
  for (auto at = pending_.end(); at-- != pending_.begin();) {
    if (!is_geometry(*at) || at->window != event.window) break;
    if (at->data.index() != event.data.index()) continue;
    std::rotate(at, at + 1, pending_.end());  // Stamps stay in order.
    pending_.back() = event;
    return true;
  }
  return false;
}

void EventMailbox::take(std::vector<Event>& events) {
  // The room that one long stall needed is not kept for ever.
  if (events.capacity() > 4 * std::max(merge_from, events.size())) events = std::vector<Event>{};
  events.clear();
  const std::lock_guard lock{lock_};
  pending_.swap(events);
}

}  // namespace mainspring
