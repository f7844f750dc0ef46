#include "platform/surface.hpp"

#include "core/threads.hpp"
#include "platform/gl_function.hpp"

namespace mainspring::detail {
namespace {

class GlPresenter final : public Presenter {
 public:
  GlPresenter(GlContext& context, bool clears_first)
      : context_(context), clears_first_(clears_first) {}

  void present(bool wait_for_vsync) override {
    if (clears_first_) clear_(0);
    context_.swap(wait_for_vsync);
  }
  bool has_vsync() override { return context_.has_vsync(); }
  void begin_frame(PixelSize framebuffer) override {
    if (framebuffer.width > 0 && framebuffer.height > 0) context_.resize(framebuffer);
    viewport_(0, 0, framebuffer.width, framebuffer.height);
  }
  void finish() override { finish_(); }
  void skip() override { flush_(); }

 private:
  GlContext& context_;
  const bool clears_first_;
  const GlFunction<int, int, int, int> viewport_{context_, "glViewport"};
  const GlFunction<unsigned> clear_{context_, "glClear"};
  const GlFunction<> finish_{context_, "glFinish"};
  const GlFunction<> flush_{context_, "glFlush"};
};

}  // namespace

void Surface::open(BackendWindow& window, const NativeWindow::Host& host) {
  context_ = window.context();
  if (has_context && context_ == nullptr) {
    throw PlatformError("This platform has no OpenGL. Set the window's gl.api to GlApi::none.");
  }
  native_ = NativeWindow::attach(window.handles(), host);
}

void Surface::close() noexcept {
  clock_ = nullptr;
  presenter_ = nullptr;
  owned_presenter_.reset();
  native_.reset();
}

void Surface::apply(BackendWindow& window, const WindowChanges& changes) {
  auto apply = [&] { window.apply(changes); };
  hidden_ = !changes.visible.value_or(!hidden_);
  changes.visible == false ? native_->hide(FunctionRef<>{apply}) : apply();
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
  if (presenter_ != nullptr) return;
  // On Wayland, Mesa 22's software swap overruns its buffer if the window has shrunk and nothing
  // was drawn. Clearing no buffer makes it take the new size first.
  set_presenter(
      std::make_shared<GlPresenter>(*context_, native_->handles.system == WindowSystem::wayland));
}

void Surface::release_context() noexcept {
  native_->after_gl_calls();
  context_->unbind();
  current_ = nullptr;
  context_thread_ = 0;
}

void Surface::set_presenter(std::shared_ptr<Presenter> presenter) {
  DisplayClock* const best = native_->clock();
  clock_ = best == nullptr && presenter->has_vsync() ? &swap_clock_ : best;
  owned_presenter_ = std::move(presenter);
  presenter_ = owned_presenter_.get();
}

bool Surface::present(bool vsync, bool measure_gpu, PresentTimes& times) {
  times.returned = times.began = times.drawn = Clock::now();
  Presenter* const presenter = presenter_;
  if (presenter == nullptr) return true;
  if (measure_gpu) {
    presenter->finish();
    times.drawn = Clock::now();
    times.gpu_wait = times.drawn - times.began;
  }
  if (vsync && !native_->wait_for_display()) {
    presenter->skip();
    return false;
  }
  times.frame = ++presents_;
  times.began = Clock::now();
  auto present = [&] { presenter->present(vsync && clock_ == &swap_clock_); };
  native_->present(times.frame, FunctionRef<>{present});
  times.returned = Clock::now();
  return true;
}

}  // namespace mainspring::detail
