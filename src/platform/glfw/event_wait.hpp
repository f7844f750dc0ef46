#pragma once

#include <mutex>

#include "mainspring/dispatch/wakeup.hpp"
#include "platform/glfw/native.hpp"

namespace mainspring::detail {

/// Thread 0's sleep, in GLFW's event wait. Queue handles may keep it alive after GLFW has ended.
class EventWait final : public Wakeup {
 public:
  struct Listener {
    /// When it next wants `after_events`, even if no event comes.
    virtual TimePoint next_poll() = 0;
    virtual void after_events() = 0;

   protected:
    ~Listener() = default;
  };

  void connect(NativeSystem& system, Listener& listener) {
    const std::lock_guard lock{mutex_};
    system_ = &system;
    listener_ = &listener;
  }

  /// After this no thread is in, or will enter, GLFW through it.
  void disconnect() {
    const std::lock_guard lock{mutex_};
    system_ = nullptr;
  }

 private:
  void sleep_until(TimePoint deadline) override {
    system_->wait_events(std::min(deadline, listener_->next_poll()));
    finish_pump();
  }

  // A stream of tasks must not starve the events, nor pay for a system call each.
  void poll() override {
    if (Clock::now() - last_pump_ < std::chrono::microseconds{100}) return;
    system_->wait_events(TimePoint{});
    finish_pump();
  }

  void interrupt() noexcept override {
    const std::lock_guard lock{mutex_};
    if (system_ != nullptr) system_->wake();
  }

  void finish_pump() {
    listener_->after_events();
    last_pump_ = Clock::now();
  }

  std::mutex mutex_;  // Guards `system_`, so that a wake-up never races `glfwTerminate`.
  NativeSystem* system_ = nullptr;
  Listener* listener_ = nullptr;
  TimePoint last_pump_{};
};

}  // namespace mainspring::detail
