#pragma once

#include <wayland-client.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "mainspring/dispatch/wakeup.hpp"
#include "platform/native/linux/descriptor.hpp"

namespace mainspring::detail {

/// A thread that hears the compositor's frame callbacks the moment they come. Thread 0 may be
/// blocked then, and the frame thread asleep or busy. With no frames under way it sleeps.
///
/// It also wakes thread 0 for a new input device, which a toolkit's wait may not watch for.
class WaylandListener {
 public:
  WaylandListener(wl_display* display, std::shared_ptr<Wakeup> thread_0);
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
  std::shared_ptr<Wakeup> thread_0_;
  Doorbell wake_;
  Descriptor devices_;
  wl_event_queue* queue_;
  std::atomic<bool> stopping_{false};
  std::mutex mutex_;
  int expected_ = 0;
  std::thread thread_;
};

}  // namespace mainspring::detail
