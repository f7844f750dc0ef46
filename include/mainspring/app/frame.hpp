#pragma once

#include <atomic>
#include <cstdint>

#include "mainspring/app/gpu.hpp"
#include "mainspring/events/input.hpp"

namespace mainspring {

namespace detail {
class FrameLoop;
class StepClock;
class WindowSet;

/// Where and when a draw runs.
struct DrawTarget {
  GlRole* gl = nullptr;        ///< Null if the window is not to be drawn in.
  std::uint64_t position = 0;  ///< In the GL queue's stream.
  PixelSize framebuffer{};
  WindowId window = no_window;
  bool at_once = false;

  void run(FunctionRef<Gpu&> fn) const;
  void defer(JobRef job) const;
};

/// A `Frame` or a `Step` lasts as long as the application, so that a late use of one can be told.
class Loan {
 public:
  /// Lends it to the hooks for its own lifetime.
  class Term {
   public:
    explicit Term(Loan& loan) noexcept : loan_(loan) { loan_.lent_ = true; }
    Term(const Term&) = delete;
    Term& operator=(const Term&) = delete;
    ~Term() { loan_.lent_ = false; }

   private:
    Loan& loan_;
  };

  Loan(const char* name, const Queue& frame_queue, const Queue& gl_queue) noexcept
      : name_(name), frame_queue_(frame_queue), gl_queue_(gl_queue) {}

  /// Gives `value`, if the caller may read it.
  template <class T>
  [[nodiscard]] T& checked(T& value) const {
    check();
    return value;
  }
  [[nodiscard]] bool on_frame_thread() const noexcept { return frame_queue_.is_current(); }

 private:
  void check() const;

  const char* name_;
  const Queue& frame_queue_;
  const Queue& gl_queue_;
  std::atomic<bool> lent_{false};
};
}  // namespace detail

/// One fixed step of the simulation. It is lent to `on_step`, on the terms of a `Frame`.
class Step {
 public:
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;

  [[nodiscard]] std::uint64_t index() const { return loan_.checked(index_); }
  /// The simulated time at its start: the sum of the steps before it.
  [[nodiscard]] Duration time() const { return loan_.checked(time_); }
  /// One over the step rate. The time scale does not change it.
  [[nodiscard]] Duration delta() const { return loan_.checked(delta_); }
  [[nodiscard]] double delta_seconds() const { return to_seconds(delta()); }
  /// The simulated time at a stamp, such as `Event::time`.
  [[nodiscard]] Duration time_of(TimePoint stamp) const;

  /// The input that was stamped within this step, less what an overlay captured. The last step of a
  /// frame takes all that has come.
  [[nodiscard]] const Input& input() const;
  [[nodiscard]] const Input& input(const Window& window) const;

 private:
  friend detail::FrameLoop;
  Step(detail::WindowSet& windows, const detail::StepClock& steps, const Queue& frame_queue,
       const Queue& gl_queue) noexcept
      : loan_("Step", frame_queue, gl_queue), windows_(windows), steps_(steps) {}

  detail::Loan loan_;
  detail::WindowSet& windows_;
  const detail::StepClock& steps_;
  std::uint64_t index_ = 0;
  Duration time_{};
  Duration delta_{};
};

/// One frame. It is lent to a hook, whose parallel loops may read it too. A call throws
/// `UsageError` between frames or on the GL thread of `split`, and if its window is another
/// application's. A window that has closed has no input, and is not visible.
class Frame {
 public:
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  [[nodiscard]] std::uint64_t index() const { return loan_.checked(index_); }
  /// Real time since the first frame. Deltas are free of timer jitter, and add up to this.
  [[nodiscard]] Duration time() const { return loan_.checked(time_); }
  [[nodiscard]] Duration delta() const { return loan_.checked(delta_); }
  [[nodiscard]] double seconds() const { return to_seconds(time()); }
  [[nodiscard]] double delta_seconds() const { return to_seconds(delta()); }
  /// A stamp, such as `Event::time`, on the clock of `time()`.
  [[nodiscard]] Duration time_of(TimePoint stamp) const;
  /// When it is expected on screen, on the clock of `Event::time`. Where the display's refreshes
  /// are unknown, that is a guess of one period from now.
  [[nodiscard]] TimePoint display_time() const { return loan_.checked(display_time_); }

  // These four tell of the frame's steps, so `on_frame_start` is too early for them.

  /// From 0 to 1: how far to blend from the step before the last towards the last.
  [[nodiscard]] double interpolation() const { return loan_.checked(interpolation_); }
  /// The simulated time that such a blend shows. It follows pauses and the time scale.
  [[nodiscard]] Duration step_time() const;
  /// A stamp on that clock, which is the clock of `Step::time`.
  [[nodiscard]] Duration step_time_of(TimePoint stamp) const;
  /// How many steps it gave up, because they were beyond `Options::catch_up`.
  [[nodiscard]] std::uint64_t skipped_steps() const;

  /// The input since the last frame, less what an overlay captured.
  [[nodiscard]] const Input& input() const;
  [[nodiscard]] const Input& input(const Window& window) const;
  /// The same with nothing left out.
  [[nodiscard]] const Input& raw_input() const;
  [[nodiscard]] const Input& raw_input(const Window& window) const;

  /// False while it is minimised, covered or not yet open. Its draws and swap are skipped then.
  [[nodiscard]] bool visible() const;
  [[nodiscard]] bool visible(const Window& window) const;

  /// Lets a replay check the program's state. `sum` gives a number that depends on it, and is
  /// called only while a run is recorded or replayed. The first frame that differs ends the replay.
  template <std::invocable F>
  void checksum(F sum) const {
    if (wants_checksum()) check(sum());
  }

  /// Adds to this frame's drawing, in the main window. In `split`, `fn` runs later on the GL
  /// thread, so it must capture by value, and a newer frame may replace this one whole. Anything
  /// with a lasting effect belongs on the GL queue instead.
  template <GlCallable F>
  void draw(F fn) {
    draw(main_window(), std::move(fn));
  }

  /// The same in any window, with its context current. A window other than the main one is swapped
  /// only in frames that draw in it. In `split` such a frame may be replaced, so draw it in each.
  template <GlCallable F>
  void draw(const Window& window, F fn) {
    const detail::DrawTarget target = aim_at(window);
    if (target.gl == nullptr) return;
    auto job = [target, fn = std::move(fn)]() mutable {
      auto call = [&fn](Gpu& gpu) { detail::call_with(gpu, fn); };
      target.run(detail::FunctionRef<Gpu&>{call});
    };
    if (target.at_once) return job();
    detail::with_job(job, [&](detail::JobRef ref) { target.defer(ref); });
  }

 private:
  friend detail::FrameLoop;
  Frame(detail::WindowSet& windows, const detail::StepClock& steps, detail::GlRole& gl,
        const Queue& frame_queue) noexcept;

  [[nodiscard]] bool wants_checksum() const;
  static void check(std::uint64_t sum) noexcept;
  [[nodiscard]] const Window& main_window() const noexcept;
  [[nodiscard]] detail::DrawTarget aim_at(const Window& window) const;

  detail::Loan loan_;
  detail::WindowSet& windows_;
  const detail::StepClock& steps_;
  detail::GlRole& gl_;
  TimePoint origin_{};
  std::uint64_t index_ = 0;
  Duration time_{};
  Duration delta_{};
  TimePoint display_time_{};
  double interpolation_ = 0;
  bool draws_anyway_ = false;
};

}  // namespace mainspring
