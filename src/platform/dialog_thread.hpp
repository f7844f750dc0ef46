#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "mainspring/dispatch/pinned_queue.hpp"

namespace mainspring::detail {

/// Borrows the dialog queue from thread 0, and serves it on a thread of its own. On X11 and Wayland
/// a dialog pumps none of our events, and a program that stops answering is disconnected.
class DialogThread {
 public:
  /// `home` is what thread 0 sleeps on. Throws `PlatformError`, and then leaves the queue there.
  DialogThread(PinnedQueue& queue, std::shared_ptr<Wakeup> home);
  DialogThread(const DialogThread&) = delete;
  DialogThread& operator=(const DialogThread&) = delete;
  /// Waits for the task that is running, and pins the queue to the caller again.
  ~DialogThread();

 private:
  void serve();

  PinnedQueue& queue_;
  const std::shared_ptr<Wakeup> home_;
  const std::shared_ptr<Wakeup> wakeup_ = std::make_shared<Wakeup>();
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace mainspring::detail
