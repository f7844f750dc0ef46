// Shutdown, from top to bottom. The numbers are those of the steps in docs/threads.md.

#include "app/runtime.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {

/// The frame role calls it in each turn after its last frame, until the queues have drained.
TimePoint Runtime::wind_down() {
  if (!last_draws_are_done_) {
    last_draws_are_done_ = gl.fence();
    gl.expect_frame(never);
    platform->leave_modal_loops();
  }
  if (!detached_) gl.report_progress();
  if (!detached_ && last_draws_are_done_()) {
    detached_ = true;
    loop.finish();
    // 1. The layers detach.
    layers.detach_all();
    // 2. The scopes stop, and the application's queues refuse new tasks.
    close_queues();
    // 3. What has been accepted runs. Each thread goes on serving its roles meanwhile.
    drain_.begin(
        [shared = control] { shared->finish_draining(); },
        [this](Tracker& work) {
          for (PinnedQueue* queue : pinned_queues()) {
            auto marker = [] {};
            if (queue->backlog() > 0) submit(queue->queue(), marker, Entry::cleanup, &work);
          }
          layers.for_each_scope([&](const Scope& scope) { work.include(tracker_of(scope)); });
        });
    platform->wake();  // Thread 0 looks after the drain.
  }
  return frame_queue.serve() ? TimePoint{} : never;
}

void Runtime::close_queues() {
  // Scopes stop first, so that their coroutines can still be sent home to unwind.
  layers.for_each_scope(
      [](const Scope& scope) { ScopeState::of(scope).stop(ScopeState::Stage::stopped); });
  ledger.frame_gate().shut();
  clipboard.close();
  for (PinnedQueue* queue : pinned_queues()) queue->close();
}

/// Thread 0 calls it once the queues have drained, and it has every role back.
int Runtime::finish() {
  // 4. The threads are joined, and the layers are destroyed.
  for (std::thread* thread : {&frame_thread_, &gl_thread_}) {
    if (thread->joinable()) thread->join();
  }
  for (PinnedQueue* queue : pinned_queues()) queue->seal();
  for (PinnedQueue* queue : pinned_queues()) {
    // The dialogs' is last, because its task may be waiting for one of the others.
    if (!queue->queue().is_current()) platform->recall_dialogs();
    queue->serve_to(queue->position());
  }
  watchdog_.stop();
  log::library(log::Level::debug, "The queues have drained, and the threads have ended.");
  loop.collect_presented();
  layers.destroy_all();
  if (options.log_statistics) log::library(log::Level::info, "{}", to_string(loop.statistics()));

  failures_.reset();
  if (const std::exception_ptr error = control->take_error()) std::rethrow_exception(error);
  return control->exit_code();
}

// 5. The derived class's destructor has run. If `run` was never called, the steps above have not
// happened, and this takes their place.
void Runtime::abandon() noexcept {
  if (!platform->main_queue().is_current() || (started_ && !layers.is_finished())) {
    log::library(log::Level::critical,
                 "An Application was destroyed while it runs, or on another thread than the one "
                 "that constructed it. Call quit(), and destroy it there after run() returns.");
    std::terminate();
  }
  if (started_) return;
  ledger.close();
  close_queues();
  for (PinnedQueue* queue : pinned_queues()) queue->seal();
  for (PinnedQueue* queue : pinned_queues()) queue->discard();  // They point at the derived object.
  layers.for_each_scope([](const Scope& scope) { scope.wait(); });
  layers.destroy_all();
}

// Then the parts end, in the reverse order of runtime.hpp: GL objects, windows, and the platform.
Runtime::~Runtime() {
  failures_.reset();
  if (const std::exception_ptr error = control->take_error()) report_failure(error);
}

}  // namespace mainspring::detail
