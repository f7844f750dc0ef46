#include "app/frame_loop.hpp"

#include "app/runtime.hpp"

// When frames run. What a frame does is in frame_run.cpp.
namespace mainspring::detail {

using namespace std::chrono_literals;

FrameLoop::FrameLoop(Runtime& runtime)
    : runtime_(runtime),
      queue_(PinnedCore::of(runtime.frame_queue.queue())),
      schedule_(runtime.options),
      steps_(runtime.options.step_rate, runtime.options.catch_up),
      frame_(runtime.windows, runtime.renderer, runtime.frame_queue.queue()),
      step_(runtime.windows, runtime.frame_queue.queue(), runtime.renderer.queue()) {
  reports_.reserve(4);
}

TimePoint FrameLoop::serve() noexcept {
  try {
    if (stage_ == Stage::unstarted) {
      stage_ = Stage::running;
      if (!runtime_.control->has_failed()) runtime_.layers.attach();
    }
    return stage_ == Stage::running && !should_end() ? run_when_due() : wind_down();
  } catch (...) {
    runtime_.control->fail(std::current_exception());
    runtime_.renderer.end_frame(false);
    return {};
  }
}

bool FrameLoop::should_end() const {
  const Control& control = *runtime_.control;
  if (runtime_.options.frames == frames_) runtime_.control->quit(0);
  // A picture can be read only before its swap, so that may take one more frame.
  const bool owes_picture = runtime_.options.last_picture && !took_picture_;
  return control.has_failed() || (control.is_quitting() && !owes_picture);
}

TimePoint FrameLoop::run_when_due() {
  Control& control = *runtime_.control;
  collect_reports();
  runtime_.layers.commit();
  if (runtime_.layers.reap()) {
    runtime_.renderer.report_progress();
    runtime_.layers.reap();
  }

  const TimePoint now = Clock::now();
  FrameSchedule::Next next = plan(now);
  if (control.is_quitting()) next.plan.start = std::min(next.plan.start, now);
  const bool wanted = driven_ || control.wants_frame() || control.is_quitting();
  if (!wanted) free_since_ = never;
  if (wanted && free_since_ == never) free_since_ = now;
  const TimePoint start = wanted ? next.plan.start : never;
  const TimePoint alarm = start == never ? never : wake_.alarm_for(start);

  if (now >= alarm) {
    const TimePoint slept_until = std::exchange(alarm_, never);
    wake_.finish(start, slept_until == alarm);
    // If the plan moved forward during the sleep, that is no lateness of this frame's.
    run_frame(next, std::max({start, free_since_, slept_until <= now ? slept_until : start}));
    collect_reports();
    return {};
  }
  if (const std::uint64_t position = queue_.position(); !queue_.has_run(position)) {
    queue_.serve_to(position, std::min(alarm, now + 1ms));
    control.request_frame();
    alarm_ = never;
    return {};
  }
  alarm_ = alarm;
  return wanted ? std::min(alarm, next.plan.replan) : alarm;
}

FrameSchedule::Next FrameLoop::plan(TimePoint now) {
  Renderer& renderer = runtime_.renderer;
  const auto gl_is_behind = [&] {
    if (!renderer.has_waiting_frame()) return false;
    renderer.report_progress();
    return renderer.has_waiting_frame();
  };
  for (const auto& tap : runtime_.options.taps) {
    if (auto* const source = dynamic_cast<FrameSource*>(tap.get())) {
      if (!std::exchange(driven_, true)) runtime_.control->wake_for_each_event();
      const TimePoint start = source->next_frame(runtime_.app, runtime_.control->mailbox);
      return {{.start = gl_is_behind() ? never : start}};
    }
  }

  bool any_visible = false;
  for (const auto& entry : runtime_.windows.entries()) {
    entry->covered =
        entry->opened && !entry->window->is_closed() && WindowAccess::is_covered(*entry->window);
    any_visible = any_visible || entry->visible();
  }
  const Window& main = *runtime_.windows.main_window();
  schedule_.shown(WindowAccess::last_shown(main));
  return schedule_.next(
      {.vsync = main.vsync(),
       .source = WindowAccess::refresh_source(main),
       .refresh_rate = main.refresh_rate(),
       .main_visible = runtime_.windows.main().visible(),
       .any_visible = any_visible,
       .uses_steps = step_.loan_.has_needed_real_time() || frame_.loan_.has_needed_real_time(),
       .gl_is_behind = gl_is_behind()},
      now);
}

void FrameLoop::collect_reports() {
  runtime_.renderer.take_reports(reports_);
  for (const SwapReport& report : reports_) {
    meter_.swap(report, schedule_.swapped(report, report.frame.frame + 1 < frames_));
  }
}

TimePoint FrameLoop::wind_down() {
  if (stage_ == Stage::running) {
    stage_ = Stage::last_draws;
    draws_are_done_ = runtime_.renderer.fence();
    runtime_.begin_quitting();
  }
  if (stage_ == Stage::last_draws) {
    runtime_.renderer.report_progress();
    if (draws_are_done_()) {
      stage_ = Stage::ended;
      runtime_.layers.detach_all();
      runtime_.begin_draining();
    }
  }
  return queue_.serve_to(queue_.position(), Clock::now() + 1ms) ? TimePoint{} : never;
}

void FrameLoop::close(const Window& window) {
  if (&window == runtime_.windows.main_window().get()) return runtime_.control->quit(0);
  runtime_.windows.admit_arrivals();
  const std::shared_ptr<Window> closing = runtime_.windows.of(window).window;
  if (!closing) return;
  WindowAccess::mark_closed(*closing);
  runtime_.renderer.remove_window(closing->id(), [closing, &platform = *runtime_.platform] {
    platform.close_window(*closing);
  });
}

}  // namespace mainspring::detail
