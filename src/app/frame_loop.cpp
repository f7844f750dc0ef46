#include "app/frame_loop.hpp"

#include "app/layer_stack.hpp"
#include "app/window_set.hpp"
#include "mainspring/app/application.hpp"
#include "platform/surface.hpp"

// When frames run. What a frame does is in frame_run.cpp.
namespace mainspring::detail {

using namespace std::chrono_literals;

FrameLoop::FrameLoop(const Parts& parts)
    : app_(parts.app),
      options_(parts.options),
      platform_(parts.platform),
      control_(parts.control),
      queue_(parts.queue),
      clipboard_(parts.clipboard),
      windows_(parts.windows),
      gl_(parts.gl),
      layers_(parts.layers),
      ledger_(parts.ledger),
      timing_(parts.time.current()),
      steps_(parts.time.steps()),
      frame_(windows_, steps_, gl_, queue_.queue()),
      step_(windows_, steps_, queue_.queue(), gl_.queue()) {
  presented_.reserve(4);
  for (const auto& tap : options_.taps) {
    if (source_ == nullptr) source_ = dynamic_cast<FrameSource*>(tap.get());
  }
  if (source_ != nullptr) control_.wake_for_each_event();
}

std::optional<TimePoint> FrameLoop::serve() noexcept {
  try {
    if (!std::exchange(attached_, true) && !control_.has_failed()) layers_.attach();
    if (should_end()) return std::nullopt;
    return run_when_due();
  } catch (...) {
    control_.fail(std::current_exception());
    gl_.end_frame(false);
    return TimePoint{};
  }
}

bool FrameLoop::should_end() const {
  if (options_.frames == frames_) control_.quit(0);
  // A picture can be read only before its swap, so that may take one more frame.
  const bool owes_picture = options_.last_picture && !took_picture_;
  return control_.has_failed() || (control_.is_quitting() && !owes_picture);
}

TimePoint FrameLoop::run_when_due() {
  collect_presented();
  if (!ledger_.is_replaying()) tidy_layers();

  const TimePoint now = Clock::now();
  FramePlan plan = next_plan(now);
  if (control_.is_quitting()) plan.start = std::min(plan.start, now);
  const bool wanted = source_ != nullptr || control_.wants_frame() || control_.is_quitting();
  gl_.expect_frame(wanted ? plan.start : never);
  // The time in which no further loading task fits goes to the frame, so that none is wasted.
  const Duration early = plan.kind == FramePlan::Kind::timed
                             ? std::min(gl_.next_load_time(), plan.period / 2)
                             : Duration{};
  if (const auto due = alarm_.poll(wanted ? plan.start - early : never, now)) {
    run_frame(plan, std::clamp(now, *due, *due + early));
    collect_presented();
    return {};
  }
  if (const std::uint64_t position = queue_.position(); !queue_.has_run(position)) {
    queue_.serve_to(position, std::min(alarm_.time(), now + 1ms));
    control_.request_frame();
    alarm_.cancel();
    return {};
  }
  return wanted ? alarm_.time() : never;
}

/// When this happens among the tasks depends on timing, so a replay leaves it to its notes.
void FrameLoop::tidy_layers() {
  if (layers_.has_changes()) do_chore({NoteKind::layers});
  for (int look = 0; look < 2 && layers_.has_retired(); ++look) {
    if (look > 0) gl_.report_progress();
    do_chore({NoteKind::destroy});
  }
}

/// An id of 0 stands for each removed layer that can be destroyed.
bool FrameLoop::do_chore(const Note& chore) {
  Ledger* const ledger = ledger_.get();
  if (chore.kind == NoteKind::frame_start) return ledger_.frame_gate().open(), true;
  if (chore.kind == NoteKind::layers) {
    if (ledger != nullptr) ledger->write(chore);
    layers_.commit();
    return true;
  }
  if (const Scope* const scope = layers_.scope_of_retired(chore.origin.id);
      scope != nullptr && ledger != nullptr) {
    ledger->expect_no_more(tracker_of(*scope));
  }
  bool destroyed = false;
  layers_.reap([&](std::uint64_t number) {
    if (chore.origin.id != 0 && chore.origin.id != number) return false;
    if (ledger != nullptr) ledger->write({.kind = NoteKind::destroy, .origin = {number}});
    return destroyed = true;
  });
  return destroyed;
}

void FrameLoop::finish() noexcept {
  try {
    ledger_.finish(chores_);
  } catch (...) {
    control_.fail(std::current_exception());
    ledger_.close();
  }
}

FramePlan FrameLoop::next_plan(TimePoint now) {
  const FramePlan plan = make_plan(now);
  if (!plan.waits_for_gl) return plan;
  gl_.report_progress();
  return make_plan(now);
}

FramePlan FrameLoop::make_plan(TimePoint now) {
  if (source_ != nullptr) {
    const Unrecorded own_business;
    const TimePoint start = source_->next_frame(app_, control_.mailbox);
    return gl_.has_waiting_frame() ? FramePlan{.start = never, .waits_for_gl = true}
                                   : FramePlan{.start = start};
  }

  bool any_visible = false;
  for (const auto& entry : windows_.entries()) {
    entry->covered =
        entry->opened && !entry->window->is_closed() && entry->window->surface().is_covered();
    any_visible = any_visible || entry->visible();
  }
  const Window& main = *windows_.main_window();
  return schedule_.next({.frame_rate = timing_.frame_rate,
                         .on_demand = timing_.on_demand,
                         .just_in_time = options_.just_in_time,
                         .vsync = main.vsync(),
                         .clock = main.surface().clock(),
                         .refresh_rate = main.refresh_rate(),
                         .monitor = main.monitor(),
                         .main_visible = windows_.main().visible(),
                         .any_visible = any_visible,
                         .gl_is_behind = gl_.has_waiting_frame(),
                         .gl_is_busy = gl_.has_unfinished_frame()},
                        now);
}

void FrameLoop::collect_presented() {
  gl_.take_presented(presented_);
  for (const FinishedFrame& frame : presented_) {
    const std::uint64_t missed =
        schedule_.presented(frame.plan, frame.times, frame.drawing, frame.index + 1 < frames_);
    meter_.swap(frame, missed, schedule_.pacer());
  }
}

void FrameLoop::close(const Window& window) {
  if (&window == windows_.main_window().get()) return app_.quit(0);
  windows_.admit_arrivals();
  const std::shared_ptr<Window> closing = windows_.of(window).window;
  if (!closing) return;
  closing->mirror().closed = true;
  gl_.remove_window(closing->id(),
                    [closing, &platform = platform_] { platform.close_window(*closing); });
}

}  // namespace mainspring::detail
