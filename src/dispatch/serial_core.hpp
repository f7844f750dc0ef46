#pragma once

#include "dispatch/ordered_core.hpp"
#include "dispatch/pool.hpp"
#include "dispatch/registry.hpp"

namespace mainspring::detail {

/// A serial queue on a pool.
class SerialCore final : public OrderedCore, public Flushable, Runnable {
 public:
  SerialCore(std::string name, Priority priority);

  bool push(JobRef job, Entry entry, Tracker* tracker) override;
  void sync(FunctionRef<> fn, Entry entry) override;
  void abandon(Activity& level) noexcept override;
  bool flush() override;
  [[nodiscard]] bool is_flushed(const Excused& excused) const override;
  [[nodiscard]] const Runnable* runnable() const noexcept override { return this; }

 private:
  void run() noexcept override;
  bool try_hold() noexcept;
  void let_go() noexcept;

  // Guarded by `lock_`.
  bool held_ = false;  // By a worker, by a `sync`, or by the pool's list.
  const ThreadState* last_producer_ = nullptr;
  std::shared_ptr<QueueCore> self_;  // While the pool has it.

  Pool& pool_;
  std::atomic<unsigned> flushes_{0};  // Their markers have not run.
};

}  // namespace mainspring::detail
