#include "mainspring/events/detail/stored_event.hpp"

#include <list>
#include <mutex>

#include "mainspring/core/error.hpp"

namespace mainspring::detail {
namespace {

struct StoredEvents {
  std::mutex mutex;  // Guards the list.
  std::list<StoredEvent> types;
};

StoredEvents& stored_events() {
  static auto* const instance = new StoredEvents;
  return *instance;
}

}  // namespace

bool StoredEvent::add(const StoredEvent& type) {
  const std::lock_guard lock{stored_events().mutex};
  stored_events().types.push_back(type);
  return true;
}

const StoredEvent* StoredEvent::of(const Event& event) {
  const auto* const custom = event.get_if<CustomEvent>();
  if (custom == nullptr || custom->type == nullptr) return nullptr;
  const std::lock_guard lock{stored_events().mutex};
  for (const StoredEvent& stored : stored_events().types) {
    if (*stored.type == *custom->type) return &stored;
  }
  return nullptr;
}

const StoredEvent* StoredEvent::named(std::string_view name) {
  const std::lock_guard lock{stored_events().mutex};
  const StoredEvent* found = nullptr;
  for (const StoredEvent& stored : stored_events().types) {
    if (stored.name != name) continue;
    if (found != nullptr && *found->type != *stored.type) {
      throw UsageError(fmt::format("two event types are recorded_as {:?}", name));
    }
    found = &stored;
  }
  return found;
}

}  // namespace mainspring::detail
