#pragma once

#include <atomic>
#include <cstdint>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/core/time.hpp"

namespace mainspring {

/// What a thread with pinned queues sleeps on. Notifications coalesce, and cost a system call only
/// when the thread is asleep. Derive from it to sleep in another loop, such as a window system's.
class Wakeup {
 public:
  Wakeup() = default;
  Wakeup(const Wakeup&) = delete;
  Wakeup& operator=(const Wakeup&) = delete;
  virtual ~Wakeup() = default;

  /// Ends the current wait, or else the next one. Any thread.
  void notify() noexcept;

  /// Waits for `notify` or the deadline, and may return early. One thread only.
  void wait_until(TimePoint deadline = never);

  /// For when its thread waits in some other loop: the next `notify` will call `interrupt`. It
  /// forgets earlier ones, so look for work afterwards.
  void expect_interrupt() noexcept { state_.exchange(State::asleep); }

 protected:
  /// Blocks until `interrupt` or the deadline. An `interrupt` that came first still ends it.
  virtual void sleep_until(TimePoint deadline);
  virtual void interrupt() noexcept;
  /// Called in place of `sleep_until` when there is no time to sleep.
  virtual void poll() {}

 private:
  enum class State : std::uint8_t { awake, notified, asleep };

  std::atomic<State> state_{State::awake};
  detail::Signal signal_;
  bool busy_ = false;  // Whether the last notification came soon enough to spin for the next.
};

}  // namespace mainspring
