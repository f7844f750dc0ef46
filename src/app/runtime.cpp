#include "app/runtime.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "dispatch/alarms.hpp"
#include "dispatch/exit.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

int Runtime::run() {
  start();
  while (const auto deadline = turn()) {
    try {
      platform->wait(*deadline);
    } catch (...) {
      control->fail(std::current_exception());
    }
  }
  return finish();
}

void Runtime::start() {
  if (!platform->main_queue().is_current()) {
    throw_wrong_thread("Application::run()", "the thread that constructed the application",
                       "Construct it and run it on one thread.");
  }
  if (std::exchange(started_, true)) {
    throw UsageError("Application::run() was called twice. Construct a new application instead.");
  }
  ledger.end_construction();
  failures_->adopt_thread();
  layers.start_scopes();
  log::library(log::Level::debug, "Running with threads = {}.", options.threads);
  try {
    // Before any frame, because Wayland discards the swaps of a window that is not shown.
    for (const auto& entry : windows.entries()) {
      if (!entry->opened || entry->window->is_closed()) continue;
      entry->window->set_visible(true);
      entry->window->apply_changes();
    }
    platform->wakeup()->wait_until({});  // For their first events. No task may run yet.

    watchdog_.start();
    if (options.threads == Threads::split) hand_over(gl_role, "gl", gl_thread_);
    if (options.threads != Threads::single) {
      hand_over(own_roles_ & ~unsigned{main_role}, "frame", frame_thread_);
    }
  } catch (...) {
    control->fail(
        std::current_exception());  // Thread 0 shuts down with the roles that it has left.
  }
  take(own_roles_);
  try {
    // It starts workers for threads that have lowered their own priority, so it must not be their
    // child. If it cannot start now, the first queue that needs it says so.
    Alarms::instance();
  } catch (const PlatformError&) {
  }
}

void Runtime::hand_over(unsigned roles, const char* name, std::thread& thread) {
  leave(roles);
  // An exit() in the first frame runs only the tasks of queues that have a thread by then.
  Signal pinned;
  thread = start_thread(name, [this, roles, &pinned] {
    if ((roles & gl_role) != 0) {
      gl.tasks().pin(control->wakeups.gl);
      gl.loading_tasks().pin(control->wakeups.gl);
    }
    pinned.set();
    play(roles);
  });
  pinned.wait_until();
  own_roles_ &= ~roles;
}

void Runtime::take(unsigned roles) {
  const bool on_thread_0 = platform->main_queue().is_current();
  if ((roles & frame_role) != 0) {
    if (!frame_queue.queue().is_current()) {
      frame_queue.pin(on_thread_0 ? control->wakeups.main : control->wakeups.frame);
    }
    if (!control->is_quitting()) os::make_thread_punctual();
  }
  if ((roles & gl_role) != 0) {
    gl.take_role(on_thread_0 ? control->wakeups.main : control->wakeups.gl);
  }
}

void Runtime::leave(unsigned roles) {
  if ((roles & frame_role) != 0) frame_queue.unpin();
  if ((roles & gl_role) != 0) gl.leave_role();
}

/// The life of the frame thread, and of the GL thread.
void Runtime::play(unsigned roles) {
  const DrainsOnExit drains_on_exit;
  failures_->adopt_thread();
  take(roles);
  Wakeup& wakeup = *((roles & frame_role) != 0 ? control->wakeups.frame : control->wakeups.gl);
  while (!control->is_drained()) {
    const TimePoint deadline = serve(roles);
    if (!control->is_drained()) wakeup.wait_until(deadline);
  }
  leave(roles);
  returned_roles_ |= roles;
  control->wakeups.main->notify();
}

/// One round of the one loop. A role is a bit, so any thread can play any of them.
TimePoint Runtime::serve(unsigned roles) {
  const auto thread = (roles & main_role) != 0    ? Watchdog::Thread::main
                      : (roles & frame_role) != 0 ? Watchdog::Thread::frame
                                                  : Watchdog::Thread::gl;
  const Watchdog::Busy busy{watchdog_, thread};
  const os::WorkScope scope;
  if ((roles & gl_role) != 0 && (roles & frame_role) != 0) gl.before_gl_calls();
  TimePoint next = (roles & frame_role) != 0 ? serve_frame_role() : never;
  if ((roles & gl_role) != 0) next = std::min(next, gl.serve(std::min(next, Clock::now() + 1ms)));
  if ((roles & main_role) != 0 && platform->queues().main.serve()) next = {};
  return next;
}

TimePoint Runtime::serve_frame_role() {
  const Lineage::Scope as_the_frame_thread{ledger.lineage()};
  const std::optional<TimePoint> next = last_draws_are_done_ ? std::nullopt : loop.serve();
  return next ? *next : wind_down();
}

std::optional<TimePoint> Runtime::turn() {
  if (const unsigned returned = returned_roles_.exchange(0)) {
    take(returned);
    own_roles_ |= returned;
  }
  if (control->is_drained() && own_roles_ == (main_role | frame_role | gl_role))
    return std::nullopt;

  TimePoint next = serve(own_roles_);
  next = std::min(next, drain_.look());
  // If a thread could not be started, thread 0 has roles whose wake-ups go to another.
  if (options.threads != Threads::single && own_roles_ != main_role) {
    next = std::min(next, Clock::now() + 1ms);
  }
  return next;
}

std::array<PinnedQueue*, 6> Runtime::pinned_queues() {
  const Platform::Queues thread_0 = platform->queues();
  return {&frame_queue,   &gl.loading_tasks(), &gl.tasks(),
          &thread_0.main, &thread_0.windows,   &thread_0.dialogs};
}

Point Runtime::read_late_pointer(std::uint64_t frame, WindowId window) {
  if (platform->main_queue().is_current()) platform->poll();  // No other thread has listened.
  return control->late_pointer.since(frame, window, options.taps);
}

bool Runtime::is_idle() {
  const auto queues = pinned_queues();
  return std::all_of(queues.begin(), queues.end(),
                     [](const PinnedQueue* queue) { return queue->backlog() == 0; });
}

}  // namespace mainspring::detail
