#pragma once

#include "dispatch/pool.hpp"
#include "dispatch/queue_core.hpp"
#include "dispatch/registry.hpp"

namespace mainspring::detail {

/// A concurrent queue on a pool. Each thread inside it has a lane, which it fills a chunk at a
/// time and which also takes what its jobs post to this queue. So the shared lock is taken once
/// for many jobs. A thread with nothing to do takes from the other lanes.
///
/// While any job could start, the queue stands in the pool's list, to bring in one more worker.
class ConcurrentCore final : public QueueCore, public Flushable, Runnable {
 public:
  ConcurrentCore(std::string name, Priority priority);

  bool push(JobRef job, Entry entry, Tracker* tracker) override;
  void sync(FunctionRef<> fn, Entry entry) override;
  void abandon(Activity& level) noexcept override;
  bool flush() override;
  [[nodiscard]] bool is_flushed(const Excused& excused, const InTheWay& in_the_way) const override;
  void visit_work(const Visit& visit) const override;
  [[nodiscard]] Priority priority() const noexcept override { return pool_.priority(); }

  [[nodiscard]] std::uint64_t barriers_posted() const noexcept;
  /// For one of its own jobs: adds `jobs` ahead of any barrier that waits.
  void add_ahead_of_barriers(JobList& jobs) noexcept;

  [[nodiscard]] bool is_held_up(std::uint64_t barrier) const noexcept override;
  bool any_held_up(const std::function<bool(Job&)>& visit) const noexcept override;
  [[nodiscard]] const Runnable* runnable() const noexcept override { return this; }

 private:
  class Lane;
  using Lock = std::unique_lock<SpinLock>;

  void run() noexcept override;
  void run_barrier(Lane& lane, Lock& lock) noexcept;
  void end_barrier() noexcept;
  Job* refill(Lane& lane, JobSlot& slot) noexcept;
  void add(JobRef job, Entry entry, Tracker* tracker, Lock& lock);

  // These need `lock_`.
  [[nodiscard]] bool barrier_pending() const noexcept { return barriers_done_ != barriers_posted_; }
  [[nodiscard]] bool can_start_job() const noexcept;
  /// Asks the pool for a worker if one could be used, and unlocks.
  void recruit(Lock& lock, Entry entry = Entry::plain) noexcept;

  Pool& pool_;

  // Written under `lock_`. A lane reads them without it.
  alignas(cache_line) std::atomic<bool> listed_{false};
  std::atomic<bool> gated_{false};  // The same as barrier_pending().

  alignas(cache_line) mutable SpinLock lock_;  // Guards the rest. Take it before a lane's.
  JobList ready_{cache()};
  std::uint64_t barriers_posted_ = 0;
  std::uint64_t barriers_done_ = 0;
  JobList gated_jobs_{cache()};  // The first pending barrier, and everything after it.
  Lane* lanes_ = nullptr;
  std::uint64_t lanes_made_ = 0;
  std::shared_ptr<QueueCore> self_;  // While it is listed.
};

}  // namespace mainspring::detail
