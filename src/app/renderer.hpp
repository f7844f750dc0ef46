#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "app/control.hpp"
#include "app/draw_stream.hpp"
#include "dispatch/pinned_core.hpp"
#include "mainspring/app/frame.hpp"
#include "platform/window_access.hpp"
#include "timing/pacer.hpp"

namespace mainspring::detail {

/// What the frame thread hands over for a swap.
struct Presentation {
  std::uint64_t frame = 0;
  FramePlan plan{};
  TimePoint due{};
  TimePoint updated{};
  TimePoint oldest_input = never;
  bool visible = true;
  const std::function<void(const Picture&)>* take_picture = nullptr;
};

/// What comes back from one.
struct SwapReport {
  Presentation frame;
  SwapTimes times;
  Duration drawing;
  std::uint64_t swap;            ///< Its number among the window's swaps.
  WindowAccess::Shown previous;  ///< As it stood just before.
};

/// The GL role: it owns the contexts, and runs draws and GL-queue tasks as one ordered stream.
class Renderer {
 public:
  /// Makes one window's context current for its lifetime.
  class Selection {
   public:
    Selection(Renderer& renderer, Gpu& gpu) noexcept
        : renderer_(renderer), before_(renderer.selected_) {
      renderer_.select(gpu);
    }
    Selection(const Selection&) = delete;
    Selection& operator=(const Selection&) = delete;
    ~Selection() { renderer_.select(*before_); }

   private:
    Renderer& renderer_;
    Gpu* before_;
  };

  /// The calling thread has the role at first. With `own_thread`, draws go through a `DrawStream`.
  Renderer(Control& control, const std::shared_ptr<Window>& main, bool own_thread);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  /// Runs the deletions that wait, and destroys the GL objects that are left.
  ~Renderer();

  // For any thread.
  [[nodiscard]] const GlQueue& queue() const noexcept { return handle_; }
  [[nodiscard]] PinnedCore& core() const noexcept { return PinnedCore::of(handle_); }

  // For the thread that has the role, or takes it.
  void take_role(const std::shared_ptr<Wakeup>& wakeup);
  void leave_role();
  /// Returns whether there is more to do now.
  bool serve(TimePoint deadline);
  /// `serve` ends the stretch that this begins.
  void before_gl_calls() noexcept;
  [[nodiscard]] Gpu& main_gpu() noexcept;
  void run_draw(const DrawTarget& target, FunctionRef<Gpu&> fn);

  // For the frame thread.
  void add_window(const std::shared_ptr<Window>& window);
  /// Destroys its GL objects, lets go of its context, and then calls `done`.
  void remove_window(WindowId window, std::function<void()> done);
  void begin_frame(const Window& main);
  [[nodiscard]] DrawTarget target(const Window& window);
  void defer(JobRef job);
  /// The time that draws have taken on the frame thread since `begin_frame`.
  [[nodiscard]] Duration inline_time() const noexcept {
    return own_thread_ ? Duration{} : drawing_;
  }
  void present(const Presentation& frame);
  /// Follows `begin_frame` even if a hook threw.
  void end_frame(bool replace);
  void take_reports(std::vector<SwapReport>& reports);

  [[nodiscard]] bool has_waiting_frame() const noexcept { return stream_.has_waiting(); }
  /// A test for whether the draws and tasks so far, and the rest of this frame's, have run.
  [[nodiscard]] std::function<bool()> fence();
  /// Wakes the frame thread at the next progress. Ask for it, then look, then sleep.
  void report_progress() noexcept { progress_wanted_ = own_thread_; }

 private:
  template <class F>
  void in_order(F fn);
  void select(Gpu& gpu) noexcept;
  [[nodiscard]] Gpu* find(WindowId window) const noexcept;
  void swap_all(const Presentation& frame);
  void swap_main(const Presentation& frame);
  void after_gl_calls() noexcept;
  void made_progress() noexcept;

  Control& control_;
  const bool own_thread_;
  PinnedQueue queue_;
  GlQueue handle_;
  DrawStream stream_;
  std::atomic<bool> progress_wanted_{false};
  bool in_frame_ = false;  // The frame thread's.

  // The role's.
  std::vector<std::unique_ptr<Gpu>> gpus_;  // The main window's is first.
  Gpu* selected_;
  Window* current_ = nullptr;
  Duration drawing_{};
  std::uint64_t swaps_ = 0;
  bool calling_gl_ = true;

  SpinLock reports_lock_;
  std::vector<SwapReport> reports_;
};

}  // namespace mainspring::detail
