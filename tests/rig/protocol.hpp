#pragma once

#include <wayland-client.h>

#include <array>
#include <span>
#include <string_view>

// The rig uses a few messages of several Wayland extensions, some of which no package describes. So
// it declares those messages by hand.

/// The interfaces of a message's arguments, which the client library does not need to know.
inline std::array<const wl_interface*, 8> untyped{};

inline wl_interface describe(const char* name, int version, std::span<const wl_message> requests,
                             std::span<const wl_message> events = {}) {
  return {name,
          version,
          static_cast<int>(requests.size()),
          requests.data(),
          static_cast<int>(events.size()),
          events.data()};
}

/// Binds the global of that type, with its events on `queue`. Null if the compositor has none.
inline wl_proxy* bind_global(wl_display* display, wl_event_queue* queue, const wl_interface& type,
                             int version) {
  struct Search {
    const wl_interface& type;
    int version;
    void* found = nullptr;
  } search{type, version};
  static constexpr wl_registry_listener listener{
      [](void* data, wl_registry* registry, std::uint32_t id, const char* name, std::uint32_t) {
        auto& [wanted, wanted_version, found] = *static_cast<Search*>(data);
        if (found != nullptr || std::string_view{name} != wanted.name) return;
        found = wl_registry_bind(registry, id, &wanted, static_cast<std::uint32_t>(wanted_version));
      },
      [](void*, wl_registry*, std::uint32_t) {}};
  auto* const wrapper = static_cast<wl_display*>(wl_proxy_create_wrapper(display));
  wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(wrapper), queue);
  wl_registry* const registry = wl_display_get_registry(wrapper);
  wl_proxy_wrapper_destroy(wrapper);
  wl_registry_add_listener(registry, &listener, &search);
  queue != nullptr ? wl_display_roundtrip_queue(display, queue) : wl_display_roundtrip(display);
  wl_registry_destroy(registry);
  return static_cast<wl_proxy*>(search.found);
}
