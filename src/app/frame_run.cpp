#include <utility>

#include "app/clipboard_requests.hpp"
#include "app/frame_loop.hpp"
#include "app/layer_stack.hpp"
#include "app/window_set.hpp"
#include "mainspring/core/trace.hpp"

namespace mainspring::detail {
namespace {

/// The most that a backlog on the frame queue delays a frame.
constexpr Duration task_budget = std::chrono::milliseconds{4};

}  // namespace

void FrameLoop::run_frame(const FramePlan& plan, TimePoint due) {
  const trace::Zone zone{"frame"};

  const TimePoint start = Clock::now();
  const TimePoint picture = schedule_.began(plan, start);
  control_.begin_frame();
  const bool is_replay = ledger_.is_replaying();
  serve_queue(start);
  if (is_replay && !ledger_.is_replaying() && control_.has_failed()) return;  // It has diverged.

  gather_input(plan, picture);
  FinishedFrame finished{.index = frames_, .plan = plan, .times = {.due = due}};
  for (Event& event : input_.events) {
    if (event.in(Category::input) && source_ == nullptr) {
      finished.times.oldest_input = std::min(finished.times.oldest_input, event.time);
    }
    deliver(event);
  }

  if (frames_ == 0) frame_.origin_ = input_.now - input_.time;
  frame_.index_ = frames_++;
  frame_.delta_ = input_.time - std::exchange(frame_.time_, input_.time);
  frame_.display_time_ = input_.now + input_.lead;
  if (input_.last || options_.frames == frames_) control_.quit(0);
  frame_.draws_anyway_ = options_.last_picture && control_.is_quitting();

  gl_.begin_frame(frame_.index_, *windows_.main_window());
  run_hooks();
  if (Ledger* const ledger = ledger_.get()) ledger->end_frame();

  const bool last = control_.is_quitting();
  finished.times.updated = Clock::now();
  finished.visible = windows_.main().visible();
  meter_.frame(start, finished.times.updated - start - gl_.inline_time());
  if (last && options_.last_picture && (finished.visible || frame_.draws_anyway_)) {
    finished.take_picture = &options_.last_picture;
    took_picture_ = true;
  }
  gl_.present(finished);
  gl_.end_frame(!last && source_ == nullptr);
}

void FrameLoop::serve_queue(TimePoint start) {
  Ledger* const ledger = ledger_.get();
  if (ledger != nullptr) ledger->before_frame(chores_);
  ledger_.frame_gate().open();
  queue_.serve_to(queue_.position(), source_ != nullptr ? never : start + task_budget);
  if (ledger != nullptr) ledger->play(chores_);
  if (layers_.has_changes()) do_chore({NoteKind::layers});
}

void FrameLoop::gather_input(const FramePlan& plan, TimePoint picture) {
  windows_.begin_frame();
  control_.late_pointer.take(control_.mailbox, frames_, input_.events);
  input_.now = Clock::now();
  // Threads stamp before they post, so two stamps may have crossed.
  for (Event& event : input_.events) last_stamp_ = event.time = std::max(event.time, last_stamp_);
  input_.now = std::max(input_.now, last_stamp_);

  input_.time = schedule_.advance_time(plan, input_.now);
  input_.period = plan.period;
  input_.lead = source_ != nullptr ? Duration{} : std::max(picture - input_.now, Duration{});
  input_.covered = windows_.main().covered;

  ledger_.note_events(input_.events);
  {
    const Unrecorded own_business;
    for (const auto& tap : options_.taps) tap->on_frame(app_, input_);
  }
  ledger_.fill_in(input_.events);
  windows_.main().covered = input_.covered;
}

void FrameLoop::deliver(Event& event) {
  if (!admit(event)) return;
  const bool was_stopped = steps_.is_stopped();
  windows_.announce(event);
  const bool captured = layers_.dispatch(event);
  windows_.record(event, captured, was_stopped || steps_.is_stopped());
  if (const auto* const request = event.get_if<WindowClose>(); request && !request->kept_open) {
    const WindowId id = event.window != no_window ? event.window : app_.window().id();
    if (const auto* const entry = windows_.find(id)) close(*entry->window);
  }
}

/// Brings the window's getters up to the event. Returns whether the hooks should see it.
bool FrameLoop::admit(const Event& event) {
  if (const auto* const read = event.get_if<ClipboardRead>()) {
    clipboard_.answer(*read);
    return false;
  }
  if (event.window == no_window) return true;
  WindowSet::Entry* const entry = windows_.find(event.window);
  if (entry == nullptr) return false;
  entry->window->mirror().apply(event);
  if (event.get_if<WindowOpened>() != nullptr && !entry->opened) {
    const Unrecorded own_business;
    // Only a replay can get here before the system has opened the window.
    if (!entry->window->mirror().ready) platform_.queues().windows.queue().sync([] {});
    if (!entry->window->mirror().ready) return false;
    gl_.add_window(entry->window);
    entry->opened = true;
  }
  return true;
}

void FrameLoop::run_hooks() {
  const Loan::Term term{frame_.loan_};
  layers_.begin_frame();
  frame_.interpolation_ = 0;
  layers_.upwards([&](Hooks& hooks) { hooks.on_frame_start(frame_); });
  run_steps();
  frame_.interpolation_ = steps_.interpolation();
  layers_.upwards([&](Hooks& hooks) { hooks.on_update(frame_); });
  layers_.downwards([&](Hooks& hooks) { hooks.on_frame_end(frame_); });
}

void FrameLoop::run_steps() {
  steps_.begin_frame({input_.now, input_.time, input_.period, input_.steps_trail});
  while (const auto due = steps_.next()) {
    windows_.begin_step(due->input_until);
    step_.index_ = due->index;
    step_.time_ = due->time;
    step_.delta_ = due->delta;
    const Loan::Term term{step_.loan_};
    layers_.upwards([&](Hooks& hooks) { hooks.on_step(step_); });
    windows_.end_step();
  }
  // What is left belongs to the next step, however far off that is.
  if (!input_.steps_trail) windows_.feed_step(never);
}

}  // namespace mainspring::detail
