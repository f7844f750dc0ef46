#include "dispatch/exit.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "core/os.hpp"
#include "core/process.hpp"
#include "dispatch/alarms.hpp"
#include "dispatch/pinned_core.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/tracker.hpp"
#include "dispatch/wait.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

// A hook or a task that calls exit() may hold something that another task needs, so it does not
// wait for ever. It waits less for a thread that may have stopped serving its queue, and when a
// task is known to be waiting for it.
constexpr Duration patience_for_workers = 10s;
constexpr Duration patience_when_in_doubt = 2s;

constinit std::atomic<const ThreadState*> exiting_thread{nullptr};
constinit std::atomic<bool> exit_is_off_main{false};
constinit std::atomic<bool> pools_are_closed{false};

// Only for the exiting thread.
constinit TimePoint exit_began{};
constinit bool exit_waits_for_ever = false;
constinit bool drain_is_coming = false;
constinit bool exit_gave_up = false;

void sleep_for_ever() {
  Signal never_set;
  block_until(never_set, {});
}

/// The tasks that this thread is in will never return, so the queues that they hold go on without.
void begin_exit() {
  // First, because the queues that go on below may let another thread reach exit() too.
  const ThreadState* first = nullptr;
  if (exiting_thread.compare_exchange_strong(first, &this_thread)) {
    exit_began = Clock::now();
    exit_is_off_main = !os::is_main_thread();
    exit_waits_for_ever =
        !exit_is_off_main && this_thread.top == nullptr && this_thread.pinned == nullptr;
  }
  for (Activity* level = this_thread.top; level != nullptr; level = level->below) {
    if (level->queue != nullptr) std::exchange(level->queue, nullptr)->abandon(*level);
  }
  if (exiting_thread != &this_thread) sleep_for_ever();  // The first caller's status counts.
  process_is_exiting = true;
}

/// Such a task runs inside the hook or task that called exit(), and may need a lock that it holds.
void serve_own_queues() {
  static constinit std::atomic<bool> serving{false};
  if (!PinnedCore::has_idle_backlog()) return;
  serving = true;
  Alarms::instance().call_at(Clock::now() + patience_for_workers, [] {
    if (!serving) return;
    log::library(log::Level::critical,
                 "exit() is stuck in a task. To end an application, call quit().");
    std::_Exit(EXIT_FAILURE);
  });
  PinnedCore::serve_all();
  serving = false;
}

bool holds_up_a_task() {
  const Signal never_set;
  return Wait{{.call = "exit()"}, never_set}.holds_up(
      [](const Wait::Waiter& waiter) { return waiter.in_task; });
}

/// Returns whether `tracker` became empty in time. It serves this thread's own queues meanwhile.
bool await_at_exit(Tracker& tracker, Duration patience) {
  do {
    serve_own_queues();
    if (tracker.wait_until(Clock::now() + 1ms, "exit()")) return true;
  } while (Clock::now() < exit_began + (holds_up_a_task() ? patience_when_in_doubt : patience));
  return false;
}

/// Stops the scopes, and runs what the queues have accepted.
void drain() {
  stop_all_scopes();
  const std::shared_ptr<Tracker> pinned = Tracker::make();
  mark_pinned_queues(*pinned);
  bool done = await_at_exit(*pinned, patience_when_in_doubt);
  flush_pools();
  done &= exit_waits_for_ever ? all_flushed().wait_until(never, "exit()")
                              : await_at_exit(all_flushed(), patience_for_workers);
  if (!done && !std::exchange(exit_gave_up, true)) {
    log::library(log::Level::error,
                 "exit() gave up waiting for a task. To end an application, call quit().");
  }
}

/// The first round lets tasks post follow-up work. With `close`, later posts are refused.
void drain_twice(bool close) {
  if (is_forked_child) return;
  begin_exit();
  drain_is_coming = true;
  drain();
  pools_are_closed = close;
  drain();
  drain_is_coming = false;
}

void drain_before_statics() { drain_twice(false); }
void drain_and_close() { drain_twice(true); }

/// A thread's objects end before any static one, which the tasks may be using.
struct DrainAsMainEnds {
  ~DrainAsMainEnds() {
    if (os::is_main_thread()) drain_before_statics();
  }
};

[[maybe_unused]] const bool prepared_for_exit = [] {
  os::stay_loaded();  // The workers sleep in this code until the process ends.
  static thread_local const DrainAsMainEnds as_main_ends;
  return std::atexit(drain_and_close) == 0;
}();

}  // namespace

constinit std::atomic<bool> is_forked_child{false};
constinit std::atomic<bool> process_is_exiting{false};

void watch_for_forks() noexcept {
  os::in_forked_child([] { is_forked_child = true; });
}

void throw_forked(const char* call) {
  throw UsageError(fmt::format(
      "{} was called in a forked child, where the workers are gone. Call exec there, or fork "
      "before the first queue is made.",
      call));
}

void stand_aside_for_exit() {
  if (exit_is_off_main && exiting_thread != &this_thread && this_thread.top == nullptr)
    sleep_for_ever();
}

DrainsOnExit::DrainsOnExit() noexcept { os::before_exit_from_thread(drain_before_statics); }

DrainsOnExit::~DrainsOnExit() { os::before_exit_from_thread(nullptr); }

bool exit_will_drain() noexcept {
  // A static object's destructor is posting. A function that is registered now runs right after it.
  if (exiting_thread == &this_thread && !drain_is_coming) {
    drain_is_coming = std::atexit(pools_are_closed ? drain_and_close : drain_before_statics) == 0;
    pools_are_closed = !drain_is_coming;
  }
  return !pools_are_closed;
}

}  // namespace mainspring::detail
