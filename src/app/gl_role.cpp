#include "app/gl_role.hpp"

#include <utility>

#include "dispatch/ledger.hpp"
#include "mainspring/core/trace.hpp"
#include "platform/surface.hpp"

namespace mainspring::detail {

void DrawTarget::run(FunctionRef<Gpu&> fn) const { gl->run_draw(*this, fn); }

void DrawTarget::defer(JobRef job) const { gl->defer(job); }

GlRole::GlRole(Control& control, const std::shared_ptr<Window>& main, bool own_thread,
               std::function<Point(std::uint64_t, WindowId)> read_late_pointer)
    : control_(control),
      own_thread_(own_thread),
      queue_("gl", control.wakeups.gl),
      handle_(queue_.queue(), *this),
      loading_("loading", control.wakeups.gl),
      loading_handle_(loading_.queue(), *this),
      read_late_pointer_(std::move(read_late_pointer)) {
  selected_ = gpus_.emplace_back(new Gpu{*this, handle_, main, main->framebuffer_size()}).get();
  if (main->surface().has_context) {
    main->make_current();
    current_ = main.get();
  }
  presented_.reserve(4);
}

GlRole::~GlRole() {
  select(*gpus_.front());
  for (PinnedQueue* queue : {&loading_, &queue_}) {
    queue->serve_to(queue->position());
    queue->seal();
    queue->discard();
  }
  while (!gpus_.empty()) gpus_.pop_back();
}

void GlRole::take_role(const std::shared_ptr<Wakeup>& wakeup) {
  for (PinnedQueue* queue : {&queue_, &loading_}) {
    if (!queue->queue().is_current()) queue->pin(wakeup);
  }
  calling_gl_ = true;  // As after any make_current().
  select(*gpus_.front());
}

void GlRole::leave_role() {
  queue_.unpin();
  loading_.unpin();
  if (current_ == nullptr) return;
  current_->make_current();  // Another application on this thread may have taken its place.
  std::exchange(current_, nullptr)->release_context();
}

void GlRole::select(Gpu& gpu) noexcept {
  selected_ = &gpu;
  try {
    if (gpu.window().surface().has_context) {
      gpu.window().make_current();
      current_ = &gpu.window();
    } else if (current_ != nullptr) {
      std::exchange(current_, nullptr)->release_context();
    }
  } catch (...) {
    control_.fail(std::current_exception());
  }
}

Gpu& GlRole::main_gpu() noexcept {
  select(*gpus_.front());
  return *selected_;
}

Gpu* GlRole::find(WindowId window) const noexcept {
  for (const auto& gpu : gpus_) {
    if (gpu->window().id() == window) return gpu.get();
  }
  return nullptr;
}

TimePoint GlRole::serve(TimePoint deadline) {
  const bool busy = serve_stream(deadline);
  const TimePoint next_load = load();
  return busy ? TimePoint{} : next_load;
}

/// Returns when the next loading task may run.
TimePoint GlRole::load() {
  if (loading_.backlog() == 0) return never;
  TimePoint now = Clock::now();
  if (const TimePoint start = budget_.next_start(now, next_frame_); start > now) return start;
  before_gl_calls();
  do {
    const TimePoint start = now;
    loading_.serve_to(loading_.position(), start);  // With no time left, that is one task.
    now = Clock::now();
    budget_.ran(now - start);
  } while (loading_.backlog() > 0 && budget_.is_owed());
  load_time_ = budget_.task_time();
  after_gl_calls();
  return {};
}

/// Returns whether it ran anything.
bool GlRole::serve_stream(TimePoint deadline) {
  // Read first: a task that was posted after a draw must not get ahead of it.
  const std::uint64_t position = queue_.position();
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
  if (!queue_.has_run(position)) {
    before_gl_calls();
    queue_.serve_to(position, deadline);
    after_gl_calls();
    return true;
  }
  after_gl_calls();
  return false;
}

void GlRole::before_gl_calls() noexcept {
  if (!std::exchange(calling_gl_, true) && current_ != nullptr) {
    current_->surface().native()->before_gl_calls();
  }
}

void GlRole::after_gl_calls() noexcept {
  if (std::exchange(calling_gl_, false) && current_ != nullptr) {
    current_->surface().native()->after_gl_calls();
  }
}

void GlRole::made_progress() noexcept {
  if (progress_wanted_ && progress_wanted_.exchange(false)) control_.wakeups.frame->notify();
}

void GlRole::add_window(const std::shared_ptr<Window>& window) {
  const Unrecorded own_business;
  handle_.Queue::async([this, window, framebuffer = window->framebuffer_size()] {
    gpus_.emplace_back(new Gpu{*this, handle_, window, framebuffer});
  });
}

void GlRole::remove_window(WindowId window, std::function<void()> done) {
  handle_.cleanup([this, window, done = std::move(done)] {
    std::erase_if(gpus_, [&](const auto& gpu) { return gpu->window().id() == window; });
    done();
  });
}

template <class F>
void GlRole::in_order(F fn) {
  auto job = [this, position = queue_.position(), fn]() mutable {
    const Lineage::Scope not_the_frames_work{nullptr};
    queue_.run_at(position, std::ref(fn));
  };
  if (!own_thread_) return job();
  with_job(job, [this](JobRef ref) { defer(ref); });
}

void GlRole::defer(JobRef job) {
  stream_.add(job);
  control_.wakeups.gl->notify();
}

void GlRole::begin_frame(std::uint64_t index, const Window& main) {
  in_frame_ = true;
  in_order([this, index, framebuffer = main.framebuffer_size()] {
    frame_ = index;
    draws_ = 0;
    if (own_thread_) budget_.frame_began(Clock::now());
    drawing_ = {};
    main_gpu().begin_frame(framebuffer);
  });
}

DrawTarget GlRole::target(const Window& window) {
  return {this, queue_.position(), window.framebuffer_size(), window.id(), !own_thread_};
}

void GlRole::run_draw(const DrawTarget& target, FunctionRef<Gpu&> fn) {
  auto draw = [&] {
    Gpu* const gpu = find(target.window);
    if (gpu == nullptr) return;
    const trace::Zone zone{"draw"};
    const TimePoint start = Clock::now();
    const Selection selected{*this, *gpu};
    if (!std::exchange(gpu->drawn_, true) && gpu != gpus_.front().get()) {
      gpu->begin_frame(target.framebuffer);
    }
    ++draws_under_way_;
    const auto done = [](int* draws) { --*draws; };
    const std::unique_ptr<int, decltype(done)> guard{&draws_under_way_, done};
    fn(*gpu);
    drawing_ += Clock::now() - start;
  };
  std::optional<Lineage> lineage;
  if (Ledger::is_on()) {
    lineage = Lineage{.role = Lineage::Role::draw,
                      .id = mix_id(mix_id(frame_, "draw"), ++draws_),
                      .may_be_extra = true};
  }
  const Lineage::Scope drawing{nullptr};
  auto as_a_draw = [&] {
    Lineage::current = lineage ? &*lineage : nullptr;
    draw();
  };
  queue_.run_at(target.position, as_a_draw);
}

void GlRole::present(const FinishedFrame& frame) {
  in_order([this, frame] { present_all(frame); });
}

void GlRole::end_frame(bool replace) {
  if (!std::exchange(in_frame_, false) || !own_thread_) return;
  stream_.end_frame(replace);
  control_.wakeups.gl->notify();
}

void GlRole::present_all(FinishedFrame frame) {
  Gpu& main = *gpus_.front();
  for (const auto& gpu : gpus_) {
    if (!std::exchange(gpu->drawn_, false) || gpu.get() == &main) continue;
    select(*gpu);
    gpu->window().surface().present_unpaced(gpu->window().vsync());
  }
  select(main);
  if (frame.take_picture != nullptr) (*frame.take_picture)(main.read_pixels());
  Surface& surface = main.window().surface();
  if (frame.visible) {
    const trace::Zone zone{"swap"};
    if (surface.present(main.window().vsync(), frame.plan, frame.times)) {
      frame.drawing = drawing_ + frame.times.gpu_wait.value_or(Duration{});
      const std::lock_guard lock{presented_lock_};
      presented_.push_back(frame);
    }
  } else {
    surface.skip();
  }
  budget_.frame_ended(frame.plan, loading_.backlog() > 0);
  after_gl_calls();
}

void GlRole::take_presented(std::vector<FinishedFrame>& presented) {
  presented.clear();
  const std::lock_guard lock{presented_lock_};
  presented_.swap(presented);
}

std::function<bool()> GlRole::fence() {
  const std::uint64_t frame = own_thread_ ? stream_.completed() + (in_frame_ ? 1 : 0) : 0;
  return [this, frame, position = queue_.position()] {
    return stream_.finished() >= frame && queue_.has_run(position);
  };
}

}  // namespace mainspring::detail
