#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "app/control.hpp"
#include "app/draw_stream.hpp"
#include "mainspring/app/frame.hpp"
#include "mainspring/dispatch/pinned_queue.hpp"
#include "timing/loading_budget.hpp"

namespace mainspring::detail {

/// A frame whose hooks are done. It goes to the GL role to be presented, and comes back with the
/// rest of its times.
struct FinishedFrame {
  std::uint64_t index = 0;
  FramePlan plan{};
  PresentTimes times{};
  Duration drawing{};
  bool visible = true;
  const std::function<void(const Picture&)>* take_picture = nullptr;
};

/// The GL role: it owns the contexts, and runs draws and GL-queue tasks as one ordered stream.
class GlRole {
 public:
  /// Makes one window's context current for its lifetime.
  class Selection {
   public:
    Selection(GlRole& gl, Gpu& gpu) noexcept : gl_(gl), before_(gl.selected_) { gl_.select(gpu); }
    Selection(const Selection&) = delete;
    Selection& operator=(const Selection&) = delete;
    ~Selection() { gl_.select(*before_); }

   private:
    GlRole& gl_;
    Gpu* before_;
  };

  /// The calling thread has the role at first. With `own_thread`, draws go through a `DrawStream`.
  GlRole(Control& control, const std::shared_ptr<Window>& main, bool own_thread,
         std::function<Point(std::uint64_t frame, WindowId)> read_late_pointer);
  GlRole(const GlRole&) = delete;
  GlRole& operator=(const GlRole&) = delete;
  /// Runs the deletions that wait, and destroys the GL objects that are left.
  ~GlRole();

  // For any thread.
  [[nodiscard]] const GlQueue& queue() const noexcept { return handle_; }
  [[nodiscard]] PinnedQueue& tasks() noexcept { return queue_; }
  [[nodiscard]] const GlQueue& loading_queue() const noexcept { return loading_handle_; }
  [[nodiscard]] PinnedQueue& loading_tasks() noexcept { return loading_; }

  // For the thread that has the role, or takes it.
  void take_role(const std::shared_ptr<Wakeup>& wakeup);
  void leave_role();
  /// Returns when it next has something to do.
  TimePoint serve(TimePoint deadline);
  /// `serve` ends the stretch that this begins.
  void before_gl_calls() noexcept;
  [[nodiscard]] Gpu& main_gpu() noexcept;
  void run_draw(const DrawTarget& target, FunctionRef<Gpu&> fn);
  [[nodiscard]] bool is_drawing() const noexcept { return draws_under_way_ > 0; }
  [[nodiscard]] Point late_pointer(WindowId window) { return read_late_pointer_(frame_, window); }

  // For the frame thread.
  /// Loading tasks keep clear of this time.
  void expect_frame(TimePoint start) noexcept { next_frame_ = start; }
  /// How long the next loading task may take, or zero if there is none.
  [[nodiscard]] Duration next_load_time() const noexcept {
    return loading_.backlog() > 0 ? load_time_.load() : Duration{};
  }
  void add_window(const std::shared_ptr<Window>& window);
  /// Destroys its GL objects, lets go of its context, and then calls `done`.
  void remove_window(WindowId window, std::function<void()> done);
  void begin_frame(std::uint64_t index, const Window& main);
  [[nodiscard]] DrawTarget target(const Window& window);
  void defer(JobRef job);
  /// The time that draws have taken on the frame thread since `begin_frame`.
  [[nodiscard]] Duration inline_time() const noexcept {
    return own_thread_ ? Duration{} : drawing_;
  }
  void present(const FinishedFrame& frame);
  /// Follows `begin_frame` even if a hook threw.
  void end_frame(bool replace);
  void take_presented(std::vector<FinishedFrame>& presented);

  [[nodiscard]] bool has_waiting_frame() const noexcept { return stream_.has_waiting(); }
  [[nodiscard]] bool has_unfinished_frame() const noexcept {
    return stream_.finished() < stream_.completed();
  }
  /// A test for whether the draws and tasks so far, and the rest of this frame's, have run.
  [[nodiscard]] std::function<bool()> fence();
  /// Wakes the frame thread at the next progress. Ask for it, then look, then sleep.
  void report_progress() noexcept { progress_wanted_ = own_thread_; }

 private:
  template <class F>
  void in_order(F fn);
  bool serve_stream(TimePoint deadline);
  TimePoint load();
  void select(Gpu& gpu) noexcept;
  [[nodiscard]] Gpu* find(WindowId window) const noexcept;
  void present_all(FinishedFrame frame);
  void after_gl_calls() noexcept;
  void made_progress() noexcept;

  Control& control_;
  const bool own_thread_;
  PinnedQueue queue_;
  GlQueue handle_;
  PinnedQueue loading_;
  GlQueue loading_handle_;
  const std::function<Point(std::uint64_t, WindowId)> read_late_pointer_;
  DrawStream stream_;
  std::atomic<TimePoint> next_frame_{never};
  std::atomic<Duration> load_time_{};
  std::atomic<bool> progress_wanted_{false};
  bool in_frame_ = false;  // The frame thread's.

  // The role's.
  std::vector<std::unique_ptr<Gpu>> gpus_;  // The main window's is first.
  Gpu* selected_;
  Window* current_ = nullptr;
  std::uint64_t frame_ = 0;
  std::uint64_t draws_ = 0;  // In that frame.
  int draws_under_way_ = 0;
  Duration drawing_{};
  LoadingBudget budget_;
  bool calling_gl_ = true;

  SpinLock presented_lock_;
  std::vector<FinishedFrame> presented_;
};

}  // namespace mainspring::detail
