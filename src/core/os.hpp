#pragma once

#include <atomic>
#include <cstdint>

#include "mainspring/core/time.hpp"

/// What threads need from the operating system. Each system has one file that implements it.
namespace mainspring::os {

[[nodiscard]] bool is_main_thread() noexcept;
void name_thread(const char* name) noexcept;

/// Has `call(argument)` run when this thread ends. Every thread must name the same `call`. The
/// destructor of a thread-local would not do: MinGW frees those objects before it destroys them.
void at_thread_end(void (*call)(void*), void* argument) noexcept;

/// The number of cores that the process was started with.
[[nodiscard]] unsigned usable_cores() noexcept;

/// Gives the calling thread the cores and the priority that the process was started with. A new
/// thread inherits those of the thread that started it, whatever that has done to its own.
void reset_thread() noexcept;

/// Whether a thread that this one starts would inherit a low priority that it may not raise again.
[[nodiscard]] bool is_thread_demoted() noexcept;

/// Gives the calling thread a smaller share of a busy core. The share is never tiny, because the
/// thread takes locks and holds queues that a frame may wait for.
void make_thread_background() noexcept;

/// Asks that the calling thread's timed waits end on time, and that it then gets a core at once.
void make_thread_punctual() noexcept;

/// Sleeps while `word` holds `expected`, until `deadline` at most. It may return early.
void wait_on(std::atomic<std::uint32_t>& word, std::uint32_t expected, TimePoint deadline) noexcept;

/// Wakes a `wait_on`. It never reads `word`, which may be gone, and is safe in a signal handler.
void wake(const std::atomic<std::uint32_t>* word) noexcept;

/// Lets any thread ask whether one thread is blocked.
class ThreadProbe {
 public:
  /// It watches the calling thread.
  ThreadProbe() noexcept;

  /// Whether the thread waits for something other than a core. One caller at a time.
  [[nodiscard]] bool is_asleep() noexcept;

 private:
  std::uint32_t thread_;
  // For a system that tells only how much processor time a thread has used.
  [[maybe_unused]] std::uint64_t used_ = 0;
  [[maybe_unused]] TimePoint used_at_{};
};

/// Hands the allocator's free pages back to the system.
void release_free_memory() noexcept;

/// Stands around each stretch of a thread's work. On macOS it is an autorelease pool.
class WorkScope {
 public:
  WorkScope() noexcept;
  WorkScope(const WorkScope&) = delete;
  WorkScope& operator=(const WorkScope&) = delete;
  ~WorkScope();  // NOLINT(performance-trivially-destructible): not on every system.

 private:
  [[maybe_unused]] void* pool_ = nullptr;
};

}  // namespace mainspring::os
