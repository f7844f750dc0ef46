#include <utility>

#include "app/frame_loop.hpp"
#include "app/runtime.hpp"
#include "mainspring/core/trace.hpp"
#include "platform/platform_access.hpp"

namespace mainspring::detail {
namespace {

/// The most that a backlog on the frame queue delays a frame.
constexpr Duration task_budget = std::chrono::milliseconds{4};

}  // namespace

void FrameLoop::run_frame(const FrameSchedule::Next& next, TimePoint due) {
  const trace::Zone zone{"frame"};
  const Options& options = runtime_.options;
  Control& control = *runtime_.control;
  Renderer& renderer = runtime_.renderer;
  WindowSet& windows = runtime_.windows;

  const TimePoint start = Clock::now();
  schedule_.began(next, start);
  control.begin_frame();
  frame_gate_.open();
  queue_.serve_to(queue_.position(), driven_ ? never : start + task_budget);
  runtime_.layers.commit();

  gather_input(next);
  Presentation presentation{.frame = frames_, .plan = next.plan, .due = due};
  for (Event& event : input_.events) {
    if (event.in(Category::input) && !driven_) {
      presentation.oldest_input = std::min(presentation.oldest_input, event.time);
    }
    deliver(event);
  }

  frame_.index_ = frames_++;
  frame_.delta_ = input_.time - std::exchange(frame_.time_, input_.time);
  if (input_.last || options.frames == frames_) control.quit(0);
  frame_.draws_anyway_ = options.last_picture && control.is_quitting();

  renderer.begin_frame(*windows.main_window());
  run_hooks();

  const bool last = control.is_quitting();
  presentation.updated = Clock::now();
  presentation.visible = windows.main().visible();
  meter_.frame(start, presentation.updated - start - renderer.inline_time());
  if (last && options.last_picture && (presentation.visible || frame_.draws_anyway_)) {
    presentation.take_picture = &options.last_picture;
    took_picture_ = true;
  }
  renderer.present(presentation);
  renderer.end_frame(!last && !driven_);
  free_since_ = Clock::now();
}

void FrameLoop::gather_input(const FrameSchedule::Next& next) {
  WindowSet& windows = runtime_.windows;
  windows.begin_frame();
  input_.now = Clock::now();
  runtime_.control->mailbox.take(input_.events);
  // Threads stamp before they post, so two stamps may have crossed.
  for (Event& event : input_.events) last_stamp_ = event.time = std::max(event.time, last_stamp_);
  input_.now = std::max(input_.now, last_stamp_);

  const TimePoint even = next.plan.even != TimePoint{} ? next.plan.even : input_.now;
  if (frames_ == 0) origin_ = even;
  input_.time = clock_.advance(even - origin_, next.period);
  input_.covered = windows.main().covered;

  for (const auto& tap : runtime_.options.taps) tap->on_frame(runtime_.app, input_);
  windows.main().covered = input_.covered;
}

void FrameLoop::deliver(Event& event) {
  if (!admit(event)) return;
  const bool captured = runtime_.layers.dispatch(event);
  runtime_.windows.record(event, captured);
  if (const auto* const request = event.get_if<WindowClose>(); request && !request->kept_open) {
    const WindowId id = event.window != no_window ? event.window : runtime_.app.window().id();
    if (const auto* const entry = runtime_.windows.find(id)) close(*entry->window);
  }
}

/// Brings the window's getters up to the event. Returns whether the hooks should see it.
bool FrameLoop::admit(const Event& event) {
  if (const auto* const read = event.get_if<ClipboardRead>()) {
    runtime_.clipboard.answer(*read);
    return false;
  }
  if (event.window == no_window) return true;
  WindowSet::Entry* const entry = runtime_.windows.find(event.window);
  if (entry == nullptr) return false;
  WindowAccess::acknowledge(*entry->window, event);
  if (event.get_if<WindowOpened>() != nullptr && !entry->opened) {
    // Only a replay can get here before the system has opened the window.
    if (!WindowAccess::is_ready(*entry->window)) {
      PlatformAccess::openings(*runtime_.platform).sync([] {});
    }
    if (!WindowAccess::is_ready(*entry->window)) return false;
    runtime_.renderer.add_window(entry->window);
    entry->opened = true;
  }
  return true;
}

void FrameLoop::run_hooks() {
  LayerStack& layers = runtime_.layers;
  const Loan::Term term{frame_.loan_};
  layers.begin_frame();
  frame_.interpolation_ = 0;
  layers.upwards([&](Hooks& hooks) { hooks.on_frame_start(frame_); });
  run_steps();
  frame_.interpolation_ = steps_.interpolation(input_.time);
  layers.upwards([&](Hooks& hooks) { hooks.on_update(frame_); });
  layers.downwards([&](Hooks& hooks) { hooks.on_frame_end(frame_); });
}

void FrameLoop::run_steps() {
  // A step runs only when it is over in real time too, so that all its input has come.
  step_origin_ = step_origin_.value_or(input_.now - input_.time);
  const Duration until = std::min(input_.time, input_.now - *step_origin_);
  while (const auto due = steps_.next(until)) {
    runtime_.windows.begin_step(*step_origin_ + due->ends);
    const Cadence& cadence = steps_.cadence();
    step_.index_ = due->index;
    step_.time_ = cadence.time_of(static_cast<std::int64_t>(due->index));
    step_.delta_ = cadence.period();
    const Loan::Term term{step_.loan_};
    runtime_.layers.upwards([&](Hooks& hooks) { hooks.on_step(step_); });
  }
}

}  // namespace mainspring::detail
