#pragma once

#include <wayland-client.h>

#include <ctime>
#include <functional>
#include <list>

#include "timing/display_clock.hpp"

namespace mainspring::detail {

/// The `wp_presentation` protocol, by which a compositor tells when it showed each commit of a
/// surface. It has no lock, and hears its events when `queue` is dispatched.
class WaylandPresentation {
 public:
  /// Gets a frame that was shown, and something that stands for its monitor.
  using Listener = std::function<void(const Refresh& refresh, const void* output)>;

  /// It waits for no answer. Until one has come, or if there is no such protocol, `ask` does
  /// nothing.
  WaylandPresentation(wl_display* display, wl_event_queue* queue, Listener listener);
  WaylandPresentation(const WaylandPresentation&) = delete;
  WaylandPresentation& operator=(const WaylandPresentation&) = delete;
  ~WaylandPresentation();

  /// Asks about the surface's next commit.
  void ask(wl_surface* surface, std::uint64_t frame);

 private:
  struct Question {
    WaylandPresentation* owner = nullptr;
    wl_proxy* proxy = nullptr;
    std::uint64_t frame = 0;
    const void* output = nullptr;
  };

  void bind(std::uint32_t name);
  void on_answer(Question& question, std::uint32_t event, const wl_argument* arguments);

  const Listener listener_;
  wl_registry* registry_ = nullptr;
  wl_proxy* global_ = nullptr;
  clockid_t clock_ = CLOCK_MONOTONIC;
  std::list<Question> open_, spare_;
};

}  // namespace mainspring::detail
