#pragma once

#include "dispatch/ordered_core.hpp"
#include "dispatch/pool.hpp"
#include "dispatch/registry.hpp"

namespace mainspring::detail {

/// A serial queue on a pool. `OrderedCore` is its last base, so that what a post changes lies in
/// one cache line with the lock.
class SerialCore final : public Flushable, Runnable, public OrderedCore {
 public:
  SerialCore(std::string name, Priority priority);

  bool push(JobRef job, Entry entry, Tracker* tracker) override;
  void sync(FunctionRef<> fn, Entry entry) override;
  void abandon(Activity& level) noexcept override;
  bool flush() override;
  [[nodiscard]] bool is_flushed(const Excused& excused, const InTheWay& in_the_way) const override;
  void visit_work(const Visit& visit) const override;
  [[nodiscard]] Priority priority() const noexcept override { return pool_.priority(); }
  [[nodiscard]] const Runnable* runnable() const noexcept override { return this; }

 private:
  /// Counts the streaks in a sequence of jobs: neighbours with the same tracker. Another thread
  /// cannot read the holder's jobs, but can tell from these whether it is in the last streak.
  struct Streaks {
    void count(const Tracker* next) noexcept {
      if (next == tracker.load(std::memory_order_relaxed) || next == &all_flushed()) return;
      // One thread writes at a time. A reader that sees the new count also sees the new tracker.
      tracker.store(next, std::memory_order_relaxed);
      number.store(number.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    }
    std::atomic<const Tracker*> tracker{nullptr};  // It is only compared.
    std::atomic<unsigned> number{0};
  };

  void run() noexcept override;
  bool try_hold() noexcept;
  void let_go() noexcept;

  // Guarded by `lock_`.
  bool held_ = false;            // By a worker, by a `sync`, or by the pool's list.
  unsigned flushed_streak_ = 0;  // The last one before the newest flush.
  const ThreadState* last_producer_ = nullptr;
  std::shared_ptr<QueueCore> self_;  // While the pool has it.
  Streaks posted_;                   // It seldom changes, so it is the one to lie past that line.

  Pool& pool_;
  Streaks begun_;                          // The holder writes it.
  std::atomic<std::uint64_t> running_{0};  // The number of the job that it is in, or 0.
  std::uint64_t jobs_begun_ = 0;
  std::atomic<unsigned> flushes_{0};  // Their markers have not run.
};

}  // namespace mainspring::detail
