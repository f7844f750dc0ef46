#pragma once

#include <memory>

#include "mainspring/core/detail/function.hpp"
#include "mainspring/core/time.hpp"

namespace mainspring {

class Queue;

namespace detail {
class ScopeState;
class TimerState;
}  // namespace detail

/// A handle to a timer that `after` or `every` started. Dropping it does not cancel the timer.
class Timer {
 public:
  Timer() = default;
  explicit Timer(std::weak_ptr<detail::TimerState> state, bool races_frames = false)
      : state_(std::move(state)), races_frames_(races_frames) {}

  /// No run starts after this returns, but one may be under way: it is not waited for. Returns
  /// whether a run was prevented. Any thread, also the timer's own task.
  bool cancel() const noexcept;

 private:
  std::weak_ptr<detail::TimerState> state_;
  bool races_frames_ = false;  // It is in a recording, and runs off the frame thread.
};

namespace detail {
Timer start_timer(const Queue& queue, Duration delay, bool repeats, std::unique_ptr<Callback> fn,
                  ScopeState* scope = nullptr);
}  // namespace detail

}  // namespace mainspring
