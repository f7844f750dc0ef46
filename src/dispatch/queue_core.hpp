#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "dispatch/activity.hpp"
#include "dispatch/job_list.hpp"
#include "mainspring/dispatch/queue.hpp"

namespace mainspring::detail {

class Runnable;

/// What the three kinds of queue have in common. A `Queue` is a handle to one of these.
class QueueCore : public std::enable_shared_from_this<QueueCore> {
 public:
  /// `priority` is empty for a pinned queue.
  QueueCore(std::string name, std::optional<Priority> priority);
  virtual ~QueueCore() = default;

  [[nodiscard]] std::string_view name() const noexcept { return name_; }

  /// The bit of its pool and one bit picked for the queue. A tracker gathers them, to know
  /// cheaply where its jobs may be.
  [[nodiscard]] std::uint64_t bits() const noexcept { return bits_; }
  static constexpr std::uint64_t pool_bit(Priority priority) noexcept {
    return std::uint64_t{1} << static_cast<unsigned>(priority);
  }

  /// Returns false, and leaves the closure alone, if the queue is closed. Once it is accepted, the
  /// job may run and destroy the caller's handle before this returns.
  virtual bool push(JobRef job, Entry entry, Tracker* tracker) = 0;
  virtual void sync(FunctionRef<> fn, Entry entry) = 0;

  /// The calling thread holds the queue at `level`, and has called `exit`. The queue goes on as if
  /// the task had returned.
  virtual void abandon(Activity& level) noexcept = 0;

  /// What stands in its pool's list while it wants a worker. Null for a pinned queue.
  [[nodiscard]] virtual const Runnable* runnable() const noexcept { return nullptr; }
  [[nodiscard]] virtual bool is_current() const noexcept { return Activity::inside(*this); }

  // These three are for the thread that holds the queue, and for others while that is blocked.

  /// Whether a `sync` that stands behind the barrier of this number has to wait for that thread.
  [[nodiscard]] virtual bool is_held_up(std::uint64_t /*barrier*/) const noexcept { return true; }
  /// Whether a job of `tracker` has to wait for that thread.
  [[nodiscard]] bool keeps_waiting(const Tracker& tracker) const noexcept {
    return any_held_up([&](const Job& job) { return job.tracker() == &tracker; });
  }
  /// Visits the jobs that wait for the queue's holder, under its lock, until `visit` returns true.
  virtual bool any_held_up(const std::function<bool(Job&)>& visit) const noexcept = 0;

 protected:
  [[nodiscard]] ChunkCache& cache() const noexcept { return cache_; }

  /// Throws `DeadlockError` inside one of this queue's tasks.
  void refuse_nested_sync() const {
    if (Activity::inside(*this)) [[unlikely]] {
      throw_nested_sync();
    }
  }

  /// Runs `fn` as a job, and waits. `post` pushes that job, or returns false, as this then does.
  bool sync_through(FunctionRef<> fn, FunctionRef<JobRef, bool&> post, std::uint64_t barrier = 0,
                    const Tracker* scope = nullptr);
  [[noreturn]] void throw_closed() const;

 private:
  [[noreturn]] void throw_nested_sync() const;

  const std::string name_;
  const std::uint64_t bits_;
  ChunkCache& cache_ = ChunkCache::pick();
};

/// `submit_job`, for a job that no recording follows.
bool enqueue(QueueCore& queue, JobRef job, Entry entry, Tracker* tracker);

}  // namespace mainspring::detail
