#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "dispatch/failures.hpp"
#include "dispatch/queue_core.hpp"
#include "mainspring/core/trace.hpp"

namespace mainspring::detail {

class Hold;

/// Counts unfinished work, for groups, scopes and shutdown. It lives while it has handles or work.
class Tracker {
 public:
  template <std::derived_from<Tracker> T = Tracker>
  [[nodiscard]] static std::shared_ptr<T> make() {
    return {new T, [](Tracker* tracker) { tracker->release(); }};
  }
  Tracker() = default;
  virtual ~Tracker() = default;

  /// A further handle. The caller holds one, or a count.
  [[nodiscard]] std::shared_ptr<Tracker> share();

  void enter(std::uint64_t queue_bits = 0) noexcept {
    if ((queues_ & queue_bits) != queue_bits) queues_ |= queue_bits;
    if (pending_++ == 0) ++references_;
  }
  void leave(std::size_t count = 1) noexcept {
    if (pending_.fetch_sub(count) == count) became_empty();
  }
  [[nodiscard]] bool empty() const noexcept { return pending_ == 0; }
  [[nodiscard]] std::uint64_t queue_bits() const noexcept { return queues_; }
  [[nodiscard]] bool may_use(const QueueCore& queue) const noexcept {
    return (queues_ & queue.bits()) == queue.bits();
  }

  /// What keeps its jobs from starting, or null.
  [[nodiscard]] Hold* active_hold() const noexcept { return hold_; }

  /// One of its jobs has reached a pinned queue, whose thread may be among those that wait.
  void wake_pinned_sleepers() noexcept;

  /// Takes the exception of one of its jobs.
  virtual void fail(const std::exception_ptr& error) noexcept { report_failure(error); }

  /// Returns whether it became empty by the deadline. `call` names the caller in an error.
  bool wait_until(TimePoint deadline, const char* call);

  /// Calls back once it is empty, on the thread that makes it so.
  void when_empty(std::unique_ptr<Callback> callback);

  /// Counts `part` as one job, until that is empty.
  void include(Tracker& part) {
    enter();
    part.when_empty(make_callback([this] { leave(); }));
  }

 protected:
  /// Callbacks are about to run, and no thread is waiting.
  virtual void on_unwatched() noexcept {}

 private:
  friend Hold;
  struct Sleeper;

  bool block(TimePoint deadline, const char* call);
  void became_empty() noexcept;
  void release() noexcept;

  std::atomic<Hold*> hold_{nullptr};  // Apart from the count, which every thread writes.
  alignas(cache_line) std::atomic<std::size_t> pending_{0};
  std::atomic<std::uint64_t> queues_{0};
  std::atomic<std::size_t> references_{1};  // The handles, and one more while work is pending.

  std::atomic<unsigned> pinned_sleepers_{0};

  std::mutex mutex_;  // Guards the rest.
  Sleeper* sleepers_ = nullptr;
  std::vector<std::unique_ptr<Callback>> callbacks_;
};

/// Runs jobs as one queue. A run of jobs with the same tracker leaves it in a single step, which
/// nobody can tell apart, because the next of them keeps it from being empty.
class JobRunner : public Activity {
 public:
  explicit JobRunner(QueueCore& held) noexcept : Activity(&held), name_(held.name()) {}
  JobRunner(const JobRunner&) = delete;
  JobRunner& operator=(const JobRunner&) = delete;
  ~JobRunner() { report_finished(); }

  void run(Job& job) noexcept {
    if (job.tracker() != tracker_) {
      report_finished();
      work = tracker_ = job.tracker();
    }
    ++finished_;
    try {
      const trace::Zone zone{name_};
      job.run();
    } catch (...) {
      error_ = std::current_exception();
    }
    if (error_) [[unlikely]] {
      fail();
    }
  }

  /// Call it before anything that is not a job.
  void report_finished() noexcept {
    work = nullptr;
    const std::size_t count = std::exchange(finished_, 0);
    if (tracker_ != nullptr) std::exchange(tracker_, nullptr)->leave(count);
  }

 private:
  void fail() noexcept;

  const std::string_view name_;
  Tracker* tracker_ = nullptr;
  std::size_t finished_ = 0;
  std::exception_ptr error_;
};

}  // namespace mainspring::detail
