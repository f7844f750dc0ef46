#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "app/late_pointer.hpp"
#include "dispatch/failures.hpp"
#include "mainspring/dispatch/wakeup.hpp"
#include "mainspring/events/mailbox.hpp"

namespace mainspring::detail {

/// How any thread reaches the loop. It is shared, so that a late caller finds it alive.
class Control {
 public:
  struct Wakeups {
    std::shared_ptr<Wakeup> main, frame, gl;
  };

  Control(Wakeups threads, bool on_demand) : wakeups(std::move(threads)), on_demand_(on_demand) {}

  void post(Event event) {
    if (const auto* const move = event.get_if<MouseMoved>()) {
      const Point motion{move->dx, move->dy};
      late_pointer.post(mailbox, std::move(event), motion);
    } else {
      mailbox.post(std::move(event));
    }
    request_frame();
    if (wakes_for_events_) wakeups.frame->notify();
  }
  void wake_for_each_event() noexcept {
    wakes_for_events_ = true;
    wakeups.frame->notify();
  }

  void request_frame() noexcept {
    if (on_demand_ && !frame_requested_.exchange(true)) wakeups.frame->notify();
  }
  /// The timing has changed, so the loop plans anew, and runs one frame in any case.
  void replan(bool on_demand) noexcept {
    on_demand_ = on_demand;
    frame_requested_ = true;
    wakeups.frame->notify();
  }
  [[nodiscard]] bool wants_frame() const noexcept { return frame_requested_; }
  void begin_frame() noexcept {
    if (on_demand_) frame_requested_ = false;
  }

  void quit(int exit_code) noexcept {
    {
      const std::lock_guard lock{mutex_};
      exit_code_ = exit_code_.value_or(exit_code);
    }
    quitting_ = true;
    wakeups.frame->notify();
  }
  /// The system asks for the end, so a replay does not wait for anything.
  void interrupt() noexcept {
    interrupted_ = true;
    quit(0);
  }
  void replace_exit_code(int exit_code) noexcept {
    const std::lock_guard lock{mutex_};
    exit_code_ = exit_code;
  }
  void fail(const std::exception_ptr& error) noexcept {
    if (!is_cancellation(error)) {
      const std::lock_guard lock{mutex_};
      keep_first(error_, error);
      failed_ = true;
    }
    quit(1);
  }
  [[nodiscard]] bool is_quitting() const noexcept { return quitting_; }
  [[nodiscard]] bool is_interrupted() const noexcept { return interrupted_; }
  [[nodiscard]] bool has_failed() const noexcept { return failed_; }

  [[nodiscard]] std::exception_ptr error() {
    const std::lock_guard lock{mutex_};
    return error_;
  }
  [[nodiscard]] std::exception_ptr take_error() {
    const std::lock_guard lock{mutex_};
    return std::exchange(error_, nullptr);
  }
  [[nodiscard]] int exit_code() {
    const std::lock_guard lock{mutex_};
    return exit_code_.value_or(0);
  }

  /// Everything that the queues had accepted has run, and the threads may end.
  void finish_draining() noexcept {
    drained_ = true;
    for (const auto& wakeup : {wakeups.gl, wakeups.frame, wakeups.main}) wakeup->notify();
  }
  [[nodiscard]] bool is_drained() const noexcept { return drained_; }

  const Wakeups wakeups;
  EventMailbox mailbox;
  LatePointer late_pointer;

 private:
  std::atomic<bool> on_demand_;
  std::atomic<bool> frame_requested_{true};
  std::atomic<bool> wakes_for_events_{false};
  std::atomic<bool> quitting_{false};
  std::atomic<bool> interrupted_{false};
  std::atomic<bool> failed_{false};
  std::atomic<bool> drained_{false};

  std::mutex mutex_;  // Guards the two below.
  std::optional<int> exit_code_;
  std::exception_ptr error_;
};

}  // namespace mainspring::detail
