#pragma once

#include <cstdint>
#include <memory>

#include "mainspring/core/detail/function.hpp"
#include "mainspring/core/time.hpp"

namespace mainspring {

class Queue;

namespace detail {
class ScopeState;
class TimerState;
/// Where a timer runs, if it is part of a recording.
enum class TimerPlace : std::uint8_t { unrecorded, frame_queue, elsewhere };
}  // namespace detail

/// A handle to a timer that `after` or `every` started. Dropping it does not cancel the timer.
class Timer {
 public:
  Timer() = default;
  explicit Timer(std::weak_ptr<detail::TimerState> state, detail::TimerPlace place = {})
      : state_(std::move(state)), place_(place) {}

  /// No run starts after this returns, but one may be under way: it is not waited for. Returns
  /// whether a run was prevented. Any thread, also the timer's own task.
  bool cancel() const noexcept;

 private:
  std::weak_ptr<detail::TimerState> state_;
  detail::TimerPlace place_{};
};

namespace detail {
Timer start_timer(const Queue& queue, Duration delay, bool repeats, std::unique_ptr<Callback> fn,
                  ScopeState* scope = nullptr);
}  // namespace detail

}  // namespace mainspring
