#pragma once

#include <array>
#include <span>
#include <stop_token>
#include <tuple>
#include <variant>
#include <vector>

#include "mainspring/dispatch/task.hpp"

namespace mainspring {
namespace detail {

[[nodiscard]] std::stop_token stop_token_of(const ScopeState& scope) noexcept;

class DelayAwaiter : public Suspension {
 public:
  explicit DelayAwaiter(Duration delay) : delay_(delay) {}

  template <class Parent>
  bool await_suspend(std::coroutine_handle<Parent> parent) {
    bind(parent);
    return start();
  }
  void await_resume() const { throw_if_cancelled(); }

 private:
  bool start();

  Duration delay_;
};

class StopTokenAwaiter : public Suspension {
 public:
  template <class Parent>
  bool await_suspend(std::coroutine_handle<Parent> parent) noexcept {
    bind(parent);
    return false;
  }
  [[nodiscard]] std::stop_token await_resume() const noexcept { return stop_token_of(*scope()); }
};

class AllAwaiter : public Suspension {
 public:
  explicit AllAwaiter(std::span<const Child> children) : children_(children) {}

  template <class Parent>
  bool await_suspend(std::coroutine_handle<Parent> parent) {
    bind(parent);
    return await_children(children_);
  }
  void await_resume() const;

 private:
  std::span<const Child> children_;
};

template <class T>
using ResultOf = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class T>
ResultOf<T> value_of(const Task<T>& finished) {
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return TaskAccess::handle(finished).promise().take();
  }
}

}  // namespace detail

/// `co_await delay(d)` goes on after `d`, or at once, with `Cancelled`, when the scope stops.
[[nodiscard]] inline detail::DelayAwaiter delay(Duration duration) {
  return detail::DelayAwaiter{duration};
}

/// `co_await this_stop_token()` gives the token of the coroutine's scope, for a long computation.
[[nodiscard]] inline detail::StopTokenAwaiter this_stop_token() { return {}; }

/// Starts the tasks in order, each up to its first suspension, and gives their results once all
/// have ended. `Task<>` gives `std::monostate`. The first exception in that order is rethrown.
template <class... T>
Task<std::tuple<detail::ResultOf<T>...>> when_all(Task<T>... tasks) {
  const std::array<detail::Child, sizeof...(T)> children{detail::TaskAccess::child(tasks)...};
  detail::AllAwaiter all{children};
  co_await all;
  co_return std::tuple<detail::ResultOf<T>...>{detail::value_of(tasks)...};
}

/// The same for any number of tasks of one type.
template <class T>
Task<std::vector<detail::ResultOf<T>>> when_all(std::vector<Task<T>> tasks) {
  std::vector<detail::Child> children;
  children.reserve(tasks.size());
  for (const Task<T>& task : tasks) children.push_back(detail::TaskAccess::child(task));
  detail::AllAwaiter all{children};
  co_await all;
  std::vector<detail::ResultOf<T>> results;
  results.reserve(tasks.size());
  for (const Task<T>& task : tasks) results.push_back(detail::value_of(task));
  co_return results;
}

}  // namespace mainspring
