#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "mainspring/core/detail/function.hpp"
#include "mainspring/core/time.hpp"
#include "mainspring/dispatch/detail/job.hpp"
#include "mainspring/dispatch/errors.hpp"
#include "mainspring/dispatch/timer.hpp"

namespace mainspring {

/// Which threads run a queue. Each kind has its own, so no kind waits behind another's backlog.
enum class Priority : std::uint8_t {
  high,        ///< Short work that a frame waits for. Parallel loops run here.
  normal,      ///< Computation.
  background,  ///< Bulk work. It gives way to the rest.
  blocking,    ///< Work that waits for a disk or a network, on at most 64 threads.
};

class Queue;

namespace detail {
class QueueCore;
class Tracker;

/// The library's own way into a `Queue`.
struct QueueAccess {
  static const std::shared_ptr<QueueCore>& core(const Queue& queue) noexcept;
  static Queue handle(std::shared_ptr<QueueCore> core) noexcept;
};

bool submit_job(QueueCore& queue, JobRef job, Entry entry, Tracker* tracker);
void run_sync(QueueCore& queue, FunctionRef<> fn, Entry entry);

/// A callable that needs an argument which a queue of this type lends, as the GL queue does a
/// `Gpu&`.
template <class F, class Q>
concept NeedsBinding = !std::invocable<F> && requires(const Q& queue, F fn) {
  queue.bind(std::move(fn));
};

template <class F>
bool submit(const Queue& queue, F& fn, Entry entry = Entry::plain, Tracker* tracker = nullptr) {
  QueueCore& core = *QueueAccess::core(queue);
  return with_job(fn, [&](JobRef job) { return submit_job(core, job, entry, tracker); });
}
}  // namespace detail

/// A handle to a queue of tasks. Copies share the queue, which lives until its last task is done.
/// Every call is safe from any thread, also after the application has gone.
class Queue {
 public:
  /// Runs one task at a time, in the order of posting. Throws `PlatformError` without a thread.
  [[nodiscard]] static Queue serial(std::string name, Priority priority = Priority::normal);
  /// Runs tasks side by side, in no promised order.
  [[nodiscard]] static Queue concurrent(std::string name, Priority priority = Priority::normal);

  // With no move operations, no handle is ever empty.
  Queue(const Queue&) = default;
  Queue& operator=(const Queue&) = default;

  /// Posts `fn`, which then runs exactly once. Returns false, and drops it, if the queue is closed.
  template <std::invocable F>
  bool async(F fn) const {
    return detail::submit(*this, fn);
  }

  /// Runs `fn` in its turn and returns its result, or throws what it threw. Throws
  /// `DeadlockError` if its turn could never come, and `QueueClosed` if the queue's thread is gone.
  template <std::invocable F>
  std::invoke_result_t<F&> sync(F fn) const {
    return call(fn, detail::Entry::plain);
  }

  /// Like `async`, but `fn` runs alone: after all earlier tasks and before all later ones.
  template <std::invocable F>
  bool barrier_async(F fn) const {
    return detail::submit(*this, fn, detail::Entry::barrier);
  }

  /// Like `sync`, but `fn` runs alone.
  template <std::invocable F>
  std::invoke_result_t<F&> barrier_sync(F fn) const {
    return call(fn, detail::Entry::barrier);
  }

  /// Like `async`, but a queue that is shutting down still takes it. It is for releasing what
  /// belongs to the queue's thread. Shutdown does not wait for a chain of these.
  template <std::invocable F>
  bool cleanup(F fn) const {
    return detail::submit(*this, fn, detail::Entry::cleanup);
  }

  /// Runs `fn` here once, no sooner than `delay` from now.
  template <std::invocable F>
  Timer after(Duration delay, F fn) const {
    return detail::start_timer(*this, delay, false, detail::make_callback(std::move(fn)));
  }

  /// Runs `fn` here at each multiple of `interval` from now. Runs never overlap, and a tick that
  /// passes while one waits or runs is skipped. Throws `UsageError` unless `interval` is positive.
  template <std::invocable F>
  Timer every(Duration interval, F fn) const {
    return detail::start_timer(*this, interval, true, detail::make_callback(std::move(fn)));
  }

  [[nodiscard]] std::string_view name() const noexcept;

  /// Whether the caller runs inside one of this queue's tasks, or on the thread it is pinned to.
  [[nodiscard]] bool is_current() const noexcept;

 private:
  friend detail::QueueAccess;
  explicit Queue(std::shared_ptr<detail::QueueCore> core) noexcept : core_(std::move(core)) {}

  template <class F, class Result = std::invoke_result_t<F&>>
  Result call(F& fn, detail::Entry entry) const {
    if constexpr (std::is_void_v<Result>) {
      detail::run_sync(*core_, detail::FunctionRef<>{fn}, entry);
    } else if constexpr (std::is_reference_v<Result>) {
      auto address = [&] {
        Result result = fn();
        return std::addressof(result);
      };
      return static_cast<Result>(*call(address, entry));
    } else {
      std::optional<Result> result;
      auto keep = [&] { result.emplace(fn()); };
      call(keep, entry);
      return std::move(*result);
    }
  }

  std::shared_ptr<detail::QueueCore> core_;
};

/// The process's own concurrent queue of each priority.
[[nodiscard]] const Queue& global_queue(Priority priority = Priority::normal);

/// How many threads each priority but `blocking` may keep busy. The default is one for each core.
/// A replay gives the recorded run's number, so that the program splits its work in the same way.
[[nodiscard]] unsigned worker_count() noexcept;

/// Sets that number, from 1 to 256. Throws `UsageError` once a queue or a parallel loop has used
/// it.
void set_worker_count(unsigned count);

inline const std::shared_ptr<detail::QueueCore>& detail::QueueAccess::core(
    const Queue& queue) noexcept {
  return queue.core_;
}

inline Queue detail::QueueAccess::handle(std::shared_ptr<QueueCore> core) noexcept {
  return Queue{std::move(core)};
}

}  // namespace mainspring
