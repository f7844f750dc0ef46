#pragma once

#include <atomic>

#include "mainspring/dispatch/detail/job.hpp"

// What becomes of the queues when the process exits or forks.
namespace mainspring::detail {

/// True in the child of a `fork` that came after the workers started. They are gone there, and any
/// lock may be held for ever, so every queue refuses and nothing is waited for.
extern constinit std::atomic<bool> is_forked_child;
void watch_for_forks() noexcept;
/// Throws the `UsageError` for a `call` that would wait in such a child.
[[noreturn]] void throw_forked(const char* call);

/// While it lives, an `exit` from this thread runs the accepted tasks before it destroys any static
/// object. The main thread needs none.
class DrainsOnExit {
 public:
  DrainsOnExit() noexcept;
  DrainsOnExit(const DrainsOnExit&) = delete;
  DrainsOnExit& operator=(const DrainsOnExit&) = delete;
  ~DrainsOnExit();
};

/// Never returns if a task on another thread has called `exit`, unless the caller is a task too. An
/// exit cancels a `block_on`, and that exception would abort the process on its way out of `main`.
void stand_aside_for_exit();

extern constinit std::atomic<bool> process_is_exiting;
/// Whether a task that is posted now would still be waited for.
[[nodiscard]] bool exit_will_drain() noexcept;

/// Call it under the lock that a flush takes, so that a job is either refused or waited for.
[[nodiscard]] inline bool pools_refuse(Entry entry) noexcept {
  return process_is_exiting && !exit_will_drain() && entry != Entry::cleanup;
}

}  // namespace mainspring::detail
