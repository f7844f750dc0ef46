#pragma once

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include "mainspring/dispatch/detail/suspension.hpp"

namespace mainspring {

template <class T = void>
class Task;

namespace detail {

template <class T>
struct Outcome : PromiseBase {
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(*value); }
  std::optional<T> value;
};

template <>
struct Outcome<void> : PromiseBase {
  static void return_void() noexcept {}
  static void take() noexcept {}
};

template <class T>
struct Promise : Outcome<T> {
  struct Finish : std::suspend_always {
    void await_suspend(std::coroutine_handle<Promise> task) const noexcept {
      finish_task(task, task.promise());
    }
  };

  Task<T> get_return_object() noexcept {
    return Task<T>{std::coroutine_handle<Promise>::from_promise(*this)};
  }
  static std::suspend_always initial_suspend() noexcept { return {}; }
  static Finish final_suspend() noexcept { return {}; }
  void unhandled_exception() noexcept { this->error = std::current_exception(); }
};

[[noreturn]] void throw_empty_task();

/// The library's own way into a `Task`.
struct TaskAccess {
  template <class T>
  static std::coroutine_handle<Promise<T>> handle(const Task<T>& task) {
    if (!task.handle_) throw_empty_task();
    return task.handle_;
  }
  template <class T>
  static Child child(const Task<T>& task) {
    return {handle(task), &handle(task).promise()};
  }
  template <class T>
  static std::coroutine_handle<Promise<T>> release(Task<T>& task) noexcept {
    return std::exchange(task.handle_, nullptr);
  }
};

template <class T>
class TaskAwaiter : public Suspension {
 public:
  explicit TaskAwaiter(Task<T> task) : task_(std::move(task)), child_(TaskAccess::child(task_)) {}

  template <class Parent>
  bool await_suspend(std::coroutine_handle<Parent> parent) {
    bind(parent);
    return await_children({&child_, 1});
  }
  T await_resume() {
    if (child_.promise->error) std::rethrow_exception(child_.promise->error);
    throw_if_cancelled();
    return static_cast<Promise<T>*>(child_.promise)->take();
  }

 private:
  Task<T> task_;
  Child child_;
};

class HopAwaiter : public Suspension {
 public:
  explicit HopAwaiter(const Queue& queue) : queue_(QueueAccess::core(queue).get()) {}

  template <class Parent>
  bool await_suspend(std::coroutine_handle<Parent> parent) {
    bind(parent);
    return hop(*queue_);
  }
  void await_resume() const { throw_if_cancelled(); }

 private:
  QueueCore* queue_;
};

}  // namespace detail

/// A coroutine with a result. It is lazy: `co_await` or a scope's `spawn` starts it, once.
///
/// A coroutine changes its queue only where it says `co_await queue`. After any other `co_await`
/// it is back where it was. Once its scope has stopped, each `co_await` throws `Cancelled`.
template <class T>
class [[nodiscard]] Task {
 public:
  using promise_type = detail::Promise<T>;

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    Task old{std::move(other)};
    std::swap(handle_, old.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  /// Runs the task, and gives its result or throws its exception.
  detail::TaskAwaiter<T> operator co_await() && { return detail::TaskAwaiter<T>{std::move(*this)}; }

 private:
  friend promise_type;
  friend detail::TaskAccess;
  explicit Task(std::coroutine_handle<promise_type> handle) noexcept : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

/// Moves the coroutine to the back of `queue`. Throws `Cancelled` if the queue is closed.
inline detail::HopAwaiter operator co_await(const Queue& queue) {
  return detail::HopAwaiter{queue};
}

}  // namespace mainspring
