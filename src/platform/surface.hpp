#pragma once

#include <atomic>
#include <memory>

#include "mainspring/platform/backend.hpp"
#include "platform/gl_presenter.hpp"
#include "platform/native/native.hpp"
#include "timing/frame_schedule.hpp"
#include "timing/swap_clock.hpp"

namespace mainspring::detail {

/// The side of a window that shows pictures: its GL context, its presenter and its display's clock.
/// An application and a hand-made loop both present through it.
class Surface {
 public:
  explicit Surface(const WindowOptions& options)
      : has_context(options.gl.api != GlApi::none),
        is_transparent(options.transparent),
        gl_options_(options.gl) {}

  const bool has_context;
  const bool is_transparent;

  // For thread 0.
  void open(BackendWindow& window, const NativeWindow::Host& host);
  void close() noexcept;
  /// Has `window` apply the changes, in a way that is safe while another thread presents.
  void apply(BackendWindow& window, const WindowChanges& changes);
  [[nodiscard]] NativeWindow* native() const noexcept { return native_.get(); }

  // For any thread, while it is open.
  /// Whether some thread has the context, and whether the caller does.
  [[nodiscard]] bool is_taken() const noexcept { return context_thread_ != 0; }
  [[nodiscard]] bool is_current() const noexcept { return current_ == this; }
  /// It is called once.
  void set_presenter(Presenter presenter);
  /// False if it has no context, and the program has given it no presenter.
  [[nodiscard]] bool can_present() const noexcept { return clock_ != nullptr; }
  /// Null until it can present.
  [[nodiscard]] DisplayClock* clock() const noexcept { return clock_; }
  [[nodiscard]] bool is_hidden() const noexcept { return hidden_; }
  /// Whether the program has hidden it, or the compositor has stopped asking for its frames.
  [[nodiscard]] bool is_covered() const { return hidden_ || native_->is_covered(); }

  // For the thread that draws, with the context current if there is one.
  void make_current();
  void release_context() noexcept;
  [[nodiscard]] const GlContext& context() const noexcept { return *context_; }
  void begin_frame(PixelSize framebuffer);
  /// Presents a frame, and fills in `times` from `drawn` on. Returns false if it skipped the frame,
  /// because the window turned out to be covered.
  bool present(bool vsync, const FramePlan& plan, PresentTimes& times);
  /// The same for a window that is not the one that sets the pace.
  void present_unpaced(bool vsync);
  void skip();

  /// The pacing of a hand-made loop, from its first `Window::wait_for_frame` on.
  struct OwnLoop {
    FrameSchedule schedule;
    FrameAlarm alarm;
    std::optional<FramePlan> plan;  // Of the frame that has begun.
    TimePoint due;
  };
  std::unique_ptr<OwnLoop> own_loop;

 private:
  // A thread has one current context, so taking another lets go of this one.
  static inline constinit thread_local Surface* current_ = nullptr;

  void choose_clock(bool has_vsync);

  const GlOptions gl_options_;
  GlContext* context_ = nullptr;
  std::unique_ptr<NativeWindow> native_;
  std::function<void()> redraw_;
  std::atomic<unsigned> context_thread_{0};
  std::atomic<bool> hidden_{false};

  std::optional<GlPresenter> gl_;
  Presenter presenter_;
  std::optional<SwapClock> swap_clock_;
  std::atomic<DisplayClock*> clock_{nullptr};  // Setting it publishes the three above.
  std::uint64_t presents_ = 0;
};

}  // namespace mainspring::detail
