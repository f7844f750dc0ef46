#include "platform/surface.hpp"

#include "core/threads.hpp"

namespace mainspring::detail {

void Surface::open(BackendWindow& window, const NativeWindow::Host& host) {
  context_ = window.context();
  if (has_context && context_ == nullptr) {
    throw PlatformError("This platform has no OpenGL. Set the window's gl.api to GlApi::none.");
  }
  redraw_ = host.redraw;
  native_ = NativeWindow::attach(window.handles(), host);
}

void Surface::close() noexcept {
  clock_ = nullptr;
  presenter_ = {};
  gl_.reset();
  swap_clock_.reset();
  native_.reset();
}

void Surface::apply(BackendWindow& window, const WindowChanges& changes) {
  auto apply = [&] { window.apply(changes); };
  hidden_ = !changes.visible.value_or(!hidden_);
  native_->change(changes.visible, FunctionRef<>{apply});
}

void Surface::make_current() {
  if (is_current()) return;
  unsigned nobody = 0;
  if (!context_thread_.compare_exchange_strong(nobody, thread_number())) {
    throw_wrong_thread("make_current()", "the thread that has the context",
                       "Call release_context() there first, or use the GL queue.");
  }
  try {
    context_->bind();
  } catch (...) {
    context_thread_ = 0;
    throw;
  }
  if (current_ != nullptr) current_->context_thread_ = 0;
  current_ = this;
  native_->before_gl_calls();
  if (gl_) return;
  gl_.emplace(*context_, gl_options_, native_->handles.system);
  presenter_ = {.present =
                    [this](bool vsync) {
                      // Where the system has a clock of its own, we have waited for the display.
                      if (!gl_->present(vsync && swap_clock_)) redraw_();
                      return true;
                    },
                .finish = [this] { gl_->finish(); },
                .skip = [this] { gl_->skip(); }};
  choose_clock(context_->has_vsync());
}

void Surface::release_context() noexcept {
  native_->after_gl_calls();
  context_->unbind();
  current_ = nullptr;
  context_thread_ = 0;
}

void Surface::set_presenter(Presenter presenter) {
  presenter_ = std::move(presenter);
  choose_clock(presenter_.has_vsync);
}

void Surface::choose_clock(bool has_vsync) {
  DisplayClock* const own = native_->clock();
  clock_ = own != nullptr ? own : &swap_clock_.emplace(native_->vblanks(), has_vsync);
}

void Surface::begin_frame(PixelSize framebuffer) {
  if (gl_) gl_->begin_frame(framebuffer);
}

void Surface::skip() {
  if (can_present() && presenter_.skip) presenter_.skip();
}

bool Surface::present(bool vsync, const FramePlan& plan, PresentTimes& times) {
  times.returned = times.began = times.drawn = Clock::now();
  if (!can_present()) return true;
  if (plan.measure_gpu && presenter_.finish) {
    presenter_.finish();
    times.drawn = Clock::now();
    times.gpu_wait = times.drawn - times.began;
  }
  // A driver that waits for the compositor itself may still be waiting for the frame that was lost.
  const bool must_reset = native_->take_lost_frame() && !has_context;
  if (must_reset) redraw_();
  bool presented = false;
  if (!must_reset && (!vsync || native_->wait_for_display())) {
    if (plan.present_at > times.drawn) Signal{}.wait_until(plan.present_at);
    auto present = [&] {
      times.frame = ++presents_;
      times.began = Clock::now();
      if (!presenter_.present(vsync)) native_->withdraw();
      times.returned = Clock::now();
      presented = true;
    };
    native_->present(presents_ + 1, FunctionRef<>{present});
  }
  if (!presented) {
    skip();
  } else if (presenter_.acquire) {
    presenter_.acquire();
    times.returned = Clock::now();
  }
  return presented;
}

// If each window waited for vsync, the rate would divide by their number. On Wayland a program's
// own presenter may wait all the same, and for ever in a covered window, so there we wait in its
// place.
void Surface::present_unpaced(bool vsync) {
  PresentTimes unused;
  present(vsync && !has_context && can_present() && !swap_clock_, {}, unused);
}

}  // namespace mainspring::detail
