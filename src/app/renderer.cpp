#include "app/renderer.hpp"

#include <utility>

#include "mainspring/core/trace.hpp"

namespace mainspring::detail {

void DrawTarget::run(FunctionRef<Gpu&> fn) const { renderer->run_draw(*this, fn); }

void DrawTarget::defer(JobRef job) const { renderer->defer(job); }

Renderer::Renderer(Control& control, const std::shared_ptr<Window>& main, bool own_thread)
    : control_(control),
      own_thread_(own_thread),
      queue_("gl", control.wakeups.gl),
      handle_(queue_.queue(), *this) {
  selected_ = gpus_.emplace_back(new Gpu{*this, handle_, main, main->framebuffer_size()}).get();
  if (WindowAccess::has_context(*main)) {
    main->make_current();
    current_ = main.get();
  }
  reports_.reserve(4);
}

Renderer::~Renderer() {
  select(*gpus_.front());
  core().serve_to(core().position());
  core().advance_to(PinnedCore::Stage::dead);
  core().drop_all();
  while (!gpus_.empty()) gpus_.pop_back();
}

void Renderer::take_role(const std::shared_ptr<Wakeup>& wakeup) {
  if (!core().is_current()) queue_.pin(wakeup);
  calling_gl_ = true;  // As after any make_current().
  select(*gpus_.front());
}

void Renderer::leave_role() {
  queue_.unpin();
  if (current_ == nullptr) return;
  current_->make_current();  // Another application on this thread may have taken its place.
  std::exchange(current_, nullptr)->release_context();
}

void Renderer::select(Gpu& gpu) noexcept {
  selected_ = &gpu;
  try {
    if (WindowAccess::has_context(gpu.window())) {
      gpu.window().make_current();
      current_ = &gpu.window();
    } else if (current_ != nullptr) {
      std::exchange(current_, nullptr)->release_context();
    }
  } catch (...) {
    control_.fail(std::current_exception());
  }
}

Gpu& Renderer::main_gpu() noexcept {
  select(*gpus_.front());
  return *selected_;
}

Gpu* Renderer::find(WindowId window) const noexcept {
  for (const auto& gpu : gpus_) {
    if (gpu->window().id() == window) return gpu.get();
  }
  return nullptr;
}

bool Renderer::serve(TimePoint deadline) {
  // Read first: a task that was posted after a draw must not get ahead of it.
  const std::uint64_t position = core().position();
  JobSlot slot;
  Job* const draw = own_thread_ ? stream_.take(slot) : nullptr;
  made_progress();
  if (draw != nullptr) {
    before_gl_calls();
    try {
      draw->run();
    } catch (...) {
      control_.fail(std::current_exception());
    }
    return true;
  }
  if (!core().has_run(position)) {
    before_gl_calls();
    core().serve_to(position, deadline);
    after_gl_calls();
    return true;
  }
  after_gl_calls();
  return false;
}

void Renderer::before_gl_calls() noexcept {
  if (!std::exchange(calling_gl_, true) && current_ != nullptr) {
    WindowAccess::before_gl_calls(*current_);
  }
}

void Renderer::after_gl_calls() noexcept {
  if (std::exchange(calling_gl_, false) && current_ != nullptr) {
    WindowAccess::after_gl_calls(*current_);
  }
}

void Renderer::made_progress() noexcept {
  if (progress_wanted_ && progress_wanted_.exchange(false)) control_.wakeups.frame->notify();
}

void Renderer::add_window(const std::shared_ptr<Window>& window) {
  handle_.Queue::async([this, window, framebuffer = window->framebuffer_size()] {
    gpus_.emplace_back(new Gpu{*this, handle_, window, framebuffer});
  });
}

void Renderer::remove_window(WindowId window, std::function<void()> done) {
  handle_.cleanup([this, window, done = std::move(done)] {
    std::erase_if(gpus_, [&](const auto& gpu) { return gpu->window().id() == window; });
    done();
  });
}

template <class F>
void Renderer::in_order(F fn) {
  auto job = [this, position = core().position(), fn]() mutable {
    core().run_at(position, FunctionRef<>{fn});
  };
  if (!own_thread_) return job();
  with_job(job, [this](JobRef ref) { defer(ref); });
}

void Renderer::defer(JobRef job) {
  stream_.add(job);
  control_.wakeups.gl->notify();
}

void Renderer::begin_frame(const Window& main) {
  in_frame_ = true;
  in_order([this, framebuffer = main.framebuffer_size()] {
    drawing_ = {};
    main_gpu().begin_frame(framebuffer);
  });
}

DrawTarget Renderer::target(const Window& window) {
  return {this, core().position(), window.framebuffer_size(), window.id(), !own_thread_};
}

void Renderer::run_draw(const DrawTarget& target, FunctionRef<Gpu&> fn) {
  auto draw = [&] {
    Gpu* const gpu = find(target.window);
    if (gpu == nullptr) return;
    const trace::Zone zone{"draw"};
    const TimePoint start = Clock::now();
    const Selection selected{*this, *gpu};
    if (!std::exchange(gpu->drawn_, true) && gpu != gpus_.front().get()) {
      gpu->begin_frame(target.framebuffer);
    }
    fn(*gpu);
    drawing_ += Clock::now() - start;
  };
  core().run_at(target.position, FunctionRef<>{draw});
}

void Renderer::present(const Presentation& frame) {
  in_order([this, frame] { swap_all(frame); });
}

void Renderer::end_frame(bool replace) {
  if (!std::exchange(in_frame_, false) || !own_thread_) return;
  stream_.end_frame(replace);
  control_.wakeups.gl->notify();
}

void Renderer::swap_all(const Presentation& frame) {
  Gpu& main = *gpus_.front();
  // Only the main window waits for the display. If each did, the rate would divide by their number.
  for (const auto& gpu : gpus_) {
    if (!std::exchange(gpu->drawn_, false) || gpu.get() == &main) continue;
    if (!WindowAccess::has_context(gpu->window())) continue;
    select(*gpu);
    WindowAccess::swap(gpu->window(), false);
  }
  select(main);
  if (frame.take_picture != nullptr) (*frame.take_picture)(main.read_pixels());
  if (frame.visible) {
    swap_main(frame);
  } else {
    main.flush(false);
  }
  after_gl_calls();
}

void Renderer::swap_main(const Presentation& frame) {
  const trace::Zone zone{"swap"};
  Gpu& gpu = *gpus_.front();
  Window& window = gpu.window();
  SwapTimes times{.due = frame.due, .updated = frame.updated, .drawn = Clock::now()};
  if (frame.plan.measure_gpu) {
    gpu.flush(true);
    const TimePoint submitted = std::exchange(times.drawn, Clock::now());
    times.gpu_wait = times.drawn - submitted;
  }
  times.returned = times.swap_began = times.drawn;
  WindowAccess::Shown previous;
  if (WindowAccess::has_context(window)) {
    const bool vsync = window.vsync();
    if (vsync && !WindowAccess::wait_for_display(window)) return gpu.flush(false);
    previous = WindowAccess::last_shown(window);
    times.swap_began = Clock::now();
    WindowAccess::swap(window, vsync);
    times.returned = Clock::now();
  }
  const std::lock_guard lock{reports_lock_};
  reports_.push_back(
      {frame, times, drawing_ + times.gpu_wait.value_or(Duration{}), ++swaps_, previous});
}

void Renderer::take_reports(std::vector<SwapReport>& reports) {
  reports.clear();
  const std::lock_guard lock{reports_lock_};
  reports_.swap(reports);
}

std::function<bool()> Renderer::fence() {
  const std::uint64_t frame = own_thread_ ? stream_.completed() + (in_frame_ ? 1 : 0) : 0;
  return [this, frame, position = core().position()] {
    return stream_.finished() >= frame && core().has_run(position);
  };
}

}  // namespace mainspring::detail
