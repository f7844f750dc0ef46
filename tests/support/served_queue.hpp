#pragma once

#include "support/support.hpp"

/// A pinned queue with a thread that serves it.
class ServedQueue {
 public:
  explicit ServedQueue(std::string name) : pinned_(std::move(name), wakeup_) {
    pinned_.unpin();
    thread_ = std::thread{[this] {
      pinned_.pin(wakeup_);
      while (!stopping_) {
        if (!pinned_.serve()) wakeup_->wait_until();
      }
      pinned_.unpin();
    }};
  }
  ~ServedQueue() {
    stopping_ = true;
    wakeup_->notify();
    thread_.join();
  }

  [[nodiscard]] const ms::Queue& queue() const { return pinned_.queue(); }

 private:
  std::shared_ptr<ms::Wakeup> wakeup_ = std::make_shared<ms::Wakeup>();
  ms::PinnedQueue pinned_;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};
