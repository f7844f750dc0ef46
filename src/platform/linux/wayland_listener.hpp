#pragma once

#include <wayland-client.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "platform/linux/descriptor.hpp"

namespace mainspring::detail {

/// A thread that hears the compositor's frame callbacks the moment they come. Thread 0 may be
/// blocked then, and the frame thread asleep or busy. With no frames under way it sleeps.
///
/// It also wakes thread 0 for a new input device, which GLFW's wait on Wayland does not watch for.
class WaylandListener {
 public:
  explicit WaylandListener(wl_display* display);
  WaylandListener(const WaylandListener&) = delete;
  WaylandListener& operator=(const WaylandListener&) = delete;
  ~WaylandListener();

  [[nodiscard]] wl_event_queue* queue() const noexcept { return queue_; }

  /// It is held while the queue's events are handled.
  [[nodiscard]] std::mutex& mutex() noexcept { return mutex_; }

  /// Counts the callbacks that are asked for and not yet done. Call them with the mutex held.
  void expect_callback() noexcept;
  void forget_callback() noexcept { --expected_; }

 private:
  void listen();
  bool begin_read();

  wl_display* display_;
  Doorbell wake_;
  Descriptor devices_;
  wl_event_queue* queue_;
  std::atomic<bool> stopping_{false};
  std::mutex mutex_;
  int expected_ = 0;
  std::thread thread_;
};

}  // namespace mainspring::detail
