#pragma once

#include <mutex>

#include "mainspring/platform/backend.hpp"

namespace mainspring::detail {

/// Thread 0's sleep, in the backend's event wait. Queue handles may keep it alive after that has
/// gone.
class EventWait final : public Wakeup {
 public:
  /// With null, no thread is in the backend's `wake` on return, and none will enter it.
  void connect(Backend* backend) {
    const std::lock_guard lock{mutex_};
    backend_ = backend;
  }

 private:
  void sleep_until(TimePoint deadline) override {
    backend_->wait_events(deadline);
    last_pump_ = Clock::now();
  }

  // A stream of tasks must not starve the events, nor pay for a system call each.
  void poll() override {
    if (Clock::now() - last_pump_ >= std::chrono::microseconds{100}) sleep_until({});
  }

  void interrupt() noexcept override {
    const std::lock_guard lock{mutex_};
    if (backend_ != nullptr) backend_->wake();
  }

  std::mutex mutex_;  // Other threads hold it to use the backend.
  Backend* backend_ = nullptr;
  TimePoint last_pump_{};
};

}  // namespace mainspring::detail
