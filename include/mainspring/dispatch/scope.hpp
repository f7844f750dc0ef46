#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <stop_token>

#include "mainspring/dispatch/task.hpp"

namespace mainspring {

class Scope;

namespace detail {
/// How the caller's next task enters its queue, or nothing if `scope` refuses it.
[[nodiscard]] std::optional<Entry> admit(const ScopeState& scope) noexcept;
/// Runs `fn` as work of `scope`, unless that has stopped.
void run_unless_stopped(ScopeState& scope, Entry entry, FunctionRef<> fn);
[[nodiscard]] Tracker& tracker_of(const Scope& scope) noexcept;
/// Runs `task` in a scope of its own, and waits for its end.
void run_to_end(const Queue& queue, Task<> task);
}  // namespace detail

/// Owns work that points at an object. Make it the object's last member: its destructor stops the
/// work and waits for it, so nothing runs into the dead object. Every call is safe from any thread.
class Scope {
 public:
  Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  /// Stops, then waits. Coroutines that wait on the caller's own queue are unwound here. If the
  /// scope's work is blocked on the caller through another thread, it logs the cycle and terminates
  /// the program, because a destructor cannot throw.
  ~Scope();

  /// Like `queue.async(fn)`, but the task is dropped if the scope stops before it starts. One that
  /// is posted from `on_detach` is dropped only by `stop`. Returns false if the scope has stopped
  /// or the queue is closed.
  template <std::invocable F>
  bool async(const Queue& queue, F fn) const {
    const std::optional<detail::Entry> entry = detail::admit(*state_);
    if (!entry) return false;
    auto guarded = [state = state_.get(), entry = *entry, fn = std::move(fn)]() mutable {
      detail::run_unless_stopped(*state, entry, detail::FunctionRef<>{fn});
    };
    return detail::submit(queue, guarded, *entry, &detail::tracker_of(*this));
  }

  /// Like `queue.after` and `queue.every`, but stopping the scope cancels the timer.
  template <std::invocable F>
  Timer after(const Queue& queue, Duration delay, F fn) const {
    return detail::start_timer(queue, delay, false, detail::make_callback(std::move(fn)),
                               state_.get());
  }
  template <std::invocable F>
  Timer every(const Queue& queue, Duration interval, F fn) const {
    return detail::start_timer(queue, interval, true, detail::make_callback(std::move(fn)),
                               state_.get());
  }

  /// The same three for a task that takes what its queue lends, such as a `Gpu&`.
  template <class Q, detail::NeedsBinding<Q> F>
  bool async(const Q& queue, F fn) const {
    return async(queue, queue.bind(std::move(fn)));
  }
  template <class Q, detail::NeedsBinding<Q> F>
  Timer after(const Q& queue, Duration delay, F fn) const {
    return after(queue, delay, queue.bind(std::move(fn)));
  }
  template <class Q, detail::NeedsBinding<Q> F>
  Timer every(const Q& queue, Duration interval, F fn) const {
    return every(queue, interval, queue.bind(std::move(fn)));
  }

  /// Starts `task` on `queue`. Its exception is reported like that of a plain task.
  bool spawn(const Queue& queue, Task<> task) const;

  /// The same for a lambda that is a coroutine. Pass the lambda itself, not the result of calling
  /// it: its captures then live as long as it runs.
  template <std::invocable F>
  bool spawn(const Queue& queue, F coroutine) const {
    return spawn(queue, keep_alive(std::move(coroutine)));
  }

  /// Cancels timers and unstarted tasks, and makes coroutines unwind. It does not wait.
  void stop() const noexcept;
  [[nodiscard]] bool stopped() const noexcept;
  [[nodiscard]] std::stop_token stop_token() const noexcept;

  /// Whether no task, timer or coroutine is left.
  [[nodiscard]] bool empty() const noexcept;
  /// Blocks until `empty()`, as `Group::wait` does.
  void wait() const;

 private:
  friend detail::Tracker& detail::tracker_of(const Scope& scope) noexcept;

  template <class F>
  static Task<> keep_alive(F coroutine) {
    co_await coroutine();
  }

  std::shared_ptr<detail::ScopeState> state_;
};

namespace detail {
template <class T>
Task<> store_outcome(Task<T> task, std::shared_ptr<Outcome<T>> outcome) {
  try {
    if constexpr (std::is_void_v<T>) {
      co_await std::move(task);
    } else {
      outcome->return_value(co_await std::move(task));
    }
    outcome->error = nullptr;
  } catch (...) {
    outcome->error = std::current_exception();
  }
}
}  // namespace detail

/// Starts `task` on `queue`, blocks until it ends, and gives its result or throws its exception.
/// It is the way into coroutines from a `main` that has no loop.
template <class T>
T block_on(const Queue& queue, Task<T> task) {
  const auto outcome = std::make_shared<detail::Outcome<T>>();
  outcome->error = std::make_exception_ptr(Cancelled{});
  detail::run_to_end(queue, detail::store_outcome(std::move(task), outcome));
  if (outcome->error) std::rethrow_exception(outcome->error);
  return outcome->take();
}

}  // namespace mainspring
