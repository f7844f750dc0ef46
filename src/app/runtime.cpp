#include "app/runtime.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "dispatch/alarms.hpp"
#include "dispatch/exit.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/core/log.hpp"
#include "platform/platform_access.hpp"

namespace mainspring::detail {

using namespace std::chrono_literals;

int Runtime::run() {
  start();
  while (const auto deadline = turn()) {
    try {
      PlatformAccess::wait(*platform, *deadline);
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
  failures_->adopt_thread();
  layers.start_scopes();
  log::library(log::Level::debug, "Running with threads = {}.", options.threads);
  try {
    // Before any frame, because Wayland discards the swaps of a window that is not shown.
    for (const auto& entry : windows.entries()) {
      if (!entry->opened || entry->window->is_closed()) continue;
      entry->window->set_visible(true);
      WindowAccess::apply_pending(*entry->window);
    }
    PlatformAccess::wait(*platform, {});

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
  thread = start_thread(name, [this, roles] { play(roles); });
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
    renderer.take_role(on_thread_0 ? control->wakeups.main : control->wakeups.gl);
  }
}

void Runtime::leave(unsigned roles) {
  if ((roles & frame_role) != 0) frame_queue.unpin();
  if ((roles & gl_role) != 0) renderer.leave_role();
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
  if ((roles & gl_role) != 0 && (roles & frame_role) != 0) renderer.before_gl_calls();
  TimePoint next = (roles & frame_role) != 0 ? loop.serve() : never;
  const auto slice_end = [&] { return std::min(next, Clock::now() + 1ms); };
  if ((roles & gl_role) != 0 && renderer.serve(slice_end())) next = {};
  if ((roles & main_role) != 0) {
    PinnedCore& main = PinnedCore::of(platform->main_queue());
    if (main.serve_to(main.position(), Clock::now() + 1ms)) next = {};
  }
  return next;
}

std::optional<TimePoint> Runtime::turn() {
  if (const unsigned returned = returned_roles_.exchange(0)) {
    take(returned);
    own_roles_ |= returned;
  }
  if (control->is_drained() && own_roles_ == (main_role | frame_role | gl_role))
    return std::nullopt;

  TimePoint next = serve(own_roles_);
  // A dialog is meant to block, so the watchdog does not count it.
  if (PlatformAccess::serve_at_top(*platform)) next = {};
  next = std::min(next, drain_.look());
  // If a thread could not be started, thread 0 has roles whose wake-ups go to another.
  if (options.threads != Threads::single && own_roles_ != main_role) {
    next = std::min(next, Clock::now() + 1ms);
  }
  return next;
}

std::array<PinnedCore*, 5> Runtime::pinned_queues() const {
  return {&PinnedCore::of(frame_queue.queue()), &renderer.core(),
          &PinnedCore::of(platform->main_queue()),
          &PinnedCore::of(PlatformAccess::openings(*platform)),
          &PinnedCore::of(platform->dialog_queue())};
}

bool Runtime::is_idle() const {
  const auto queues = pinned_queues();
  return std::all_of(queues.begin(), queues.end(),
                     [](const PinnedCore* queue) { return queue->backlog() == 0; });
}

void Runtime::begin_quitting() { PlatformAccess::begin_quitting(*platform); }

void Runtime::close_queues() {
  // Scopes stop first, so that their coroutines can still be sent home to unwind.
  layers.for_each_scope(
      [](const Scope& scope) { ScopeState::of(scope).stop(ScopeState::Stage::stopped); });
  loop.frame_gate().shut();
  clipboard.close();
  for (PinnedCore* queue : pinned_queues()) queue->advance_to(PinnedCore::Stage::closed);
}

void Runtime::begin_draining() {
  close_queues();
  drain_.begin(
      [shared = control] { shared->finish_draining(); },
      [this](Tracker& work) {
        for (PinnedCore* queue : pinned_queues()) {
          if (queue->backlog() > 0) queue->mark(work);
        }
        layers.for_each_scope([&](const Scope& scope) { work.include(tracker_of(scope)); });
      });
  control->wakeups.main->notify();  // Thread 0 looks after the drain.
}

int Runtime::finish() {
  for (std::thread* thread : {&frame_thread_, &gl_thread_}) {
    if (thread->joinable()) thread->join();
  }
  for (PinnedCore* queue : pinned_queues()) queue->advance_to(PinnedCore::Stage::sealed);
  for (PinnedCore* queue : pinned_queues()) {
    // The dialogs' is last, because its task may be waiting for one of the others.
    if (!queue->is_current()) PlatformAccess::take_dialogs_back(*platform);
    queue->serve_to(queue->position());
  }
  watchdog_.stop();
  log::library(log::Level::debug, "The queues have drained, and the threads have ended.");
  loop.collect_reports();
  layers.destroy_all();
  if (options.log_statistics) log::library(log::Level::info, "{}", to_string(loop.statistics()));

  failures_.reset();
  if (const std::exception_ptr error = control->take_error()) std::rethrow_exception(error);
  return control->exit_code();
}

void Runtime::abandon() noexcept {
  if (!platform->main_queue().is_current() || (started_ && !layers.is_finished())) {
    log::library(log::Level::critical,
                 "An Application was destroyed while it runs, or on another thread than the one "
                 "that constructed it. Call quit(), and destroy it there after run() returns.");
    std::terminate();
  }
  if (started_) return;
  // The derived object is gone, so the tasks that it posted cannot run.
  close_queues();
  for (PinnedCore* queue : pinned_queues()) queue->advance_to(PinnedCore::Stage::sealed);
  for (PinnedCore* queue : pinned_queues()) queue->drop_all();
  layers.for_each_scope([](const Scope& scope) { scope.wait(); });
  layers.destroy_all();
}

Runtime::~Runtime() {
  failures_.reset();
  if (const std::exception_ptr error = control->take_error()) report_failure(error);
}

}  // namespace mainspring::detail
