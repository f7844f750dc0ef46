#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <optional>

#include "mainspring/dispatch/queue.hpp"

namespace mainspring::detail {

/// A queue on a pool. Shutdown goes through a list of all of them.
class Flushable {
 public:
  Flushable() = default;
  Flushable(const Flushable&) = delete;
  Flushable& operator=(const Flushable&) = delete;
  virtual ~Flushable();

  static void enrol(const std::shared_ptr<Flushable>& queue);

  /// Makes `all_flushed()` count the jobs that are here now, until they have run. Returns whether
  /// there are any.
  virtual bool flush() = 0;

 private:
  std::optional<std::list<std::weak_ptr<Flushable>>::iterator> place_;
};

/// Flushes every queue on a pool, and returns whether any had work. It does not wait.
bool flush_pools();
[[nodiscard]] Tracker& all_flushed();

/// An exit stops the scopes that are still alive, because it waits for their tasks.
void enrol_scope(const std::shared_ptr<ScopeState>& scope);
void forget_scope(ScopeState& scope) noexcept;

extern constinit std::atomic<bool> process_is_exiting;

/// Call it under the lock that `flush` takes, so that a job is either refused or waited for.
[[nodiscard]] inline bool pools_refuse(Entry entry) noexcept {
  return process_is_exiting && entry != Entry::cleanup;
}

}  // namespace mainspring::detail
