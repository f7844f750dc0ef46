#pragma once

#include "mainspring/core/detail/value.hpp"
#include "mainspring/events/event.hpp"

namespace mainspring::detail {

/// An event type of the program's own whose data a recording holds.
struct StoredEvent {
  std::string_view name;
  const std::type_info* type;
  Value (*save)(const Event& event);
  Event (*load)(const Value& value);

  // Null if there is none. Any thread.
  [[nodiscard]] static const StoredEvent* of(const Event& event);
  /// Throws `UsageError` if two types have that name.
  [[nodiscard]] static const StoredEvent* named(std::string_view name);
  static bool add(const StoredEvent& type);
};

template <class T>
concept IsStored = HasFields<T> && requires {
  std::string_view{T::recorded_as};
};

/// A replay must know the type before the program posts one, so it is added as the program starts.
template <IsStored T>
inline const bool is_known_to_replays = StoredEvent::add(
    {T::recorded_as, &typeid(T), [](const Event& event) { return to_value(*event.get_if<T>()); },
     [](const Value& value) { return Event{from_value<T>(value)}; }});

}  // namespace mainspring::detail
