#pragma once

#include <concepts>
#include <memory>

#include "mainspring/dispatch/queue.hpp"

namespace mainspring {

/// Counts tasks on any queues, so that they can be waited for together. Copies share the count,
/// and tasks outlive the last copy. Every call is safe from any thread.
///
/// The first exception of a task is kept for `wait`, and later ones are logged. If nothing waits,
/// it is reported like that of a plain task, when `notify` fires or when the group ends.
class Group {
 public:
  Group();
  Group(const Group&) = default;
  Group& operator=(const Group&) = default;

  /// Like `queue.async(fn)`, and counts the task until it has run and its captures are gone.
  template <std::invocable F>
  bool async(const Queue& queue, F fn) const {
    return detail::submit(queue, fn, detail::Entry::plain, tracker_.get());
  }

  /// Blocks until the group is empty, then rethrows the kept exception. It serves the queues that
  /// are pinned to the caller's thread if they hold tasks of the group. Throws `DeadlockError` if
  /// a task of the group needs the caller to go on.
  void wait() const;

  /// Like `wait`, but returns false after `timeout`.
  [[nodiscard]] bool wait_for(Duration timeout) const;

  /// Posts `fn` to `queue` once the group is empty, which may be now.
  template <std::invocable F>
  void notify(const Queue& queue, F fn) const {
    when_empty(queue, detail::make_callback(
                          [queue, fn = std::move(fn)]() mutable { queue.async(std::move(fn)); }));
  }

  /// The same two for a task that takes what its queue lends, such as a `Gpu&`.
  template <class Q, detail::NeedsBinding<Q> F>
  bool async(const Q& queue, F fn) const {
    return async(queue, queue.bind(std::move(fn)));
  }
  template <class Q, detail::NeedsBinding<Q> F>
  void notify(const Q& queue, F fn) const {
    notify(queue, queue.bind(std::move(fn)));
  }

 private:
  void when_empty(const Queue& queue, std::unique_ptr<detail::Callback> callback) const;

  std::shared_ptr<detail::Tracker> tracker_;
};

}  // namespace mainspring
