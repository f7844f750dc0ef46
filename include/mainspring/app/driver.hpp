#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "mainspring/app/application.hpp"

namespace mainspring {

/// Runs an unchanged application from a test: headless, all on the caller's thread, and on a
/// manual clock, so nothing sleeps. It needs no test framework. One can be alive at a time.
///
/// Input calls only queue events, and the next frame sees them. Between calls no hook or task of
/// the application runs, so the test may read and change it freely. An exception that ends the
/// application comes out of the call that was running.
class Driver {
 public:
  /// Makes the application and runs its `on_attach`, but no frame.
  explicit Driver(const std::function<std::unique_ptr<Application>()>& make);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  /// Quits if it still runs. An exception of that is logged; call `quit` to see it.
  ~Driver();

  [[nodiscard]] Application& app() const noexcept { return *app_; }

  /// Sends input to this window from now on. At first it goes to the main one.
  void select(Window& window);
  void press(Key key);
  void release(Key key);
  void tap(Key key);
  /// Text events only, with no key events. Throws `UsageError` unless it is UTF-8.
  void type(std::string_view text);
  void move_to(Point point);
  void press(MouseButton button);
  void release(MouseButton button);
  void click(Point point, MouseButton button = MouseButton::left);
  void scroll(double dy, double dx = 0);
  void resize(Size size);
  void plug_gamepad(int gamepad = 0);
  void press(GamepadButton button, int gamepad = 0);
  void release(GamepadButton button, int gamepad = 0);
  void move(GamepadAxis axis, double value, int gamepad = 0);
  /// Any other event, such as `WindowClose{}` or `GamepadDisconnected{}`.
  void send(const EventData& event);

  // These throw `UsageError` once the application has quit.

  /// Runs frames, each one period after the last: that of the frame rate, or of 60 Hz.
  void step(std::uint64_t frames = 1);
  /// Lets time pass, with its timers and frames. On demand, only the frames that are asked for run.
  /// Both this and `step` return early if the application quits.
  void advance(Duration time);
  /// Waits until no queue has work, the workers' included. No time passes. A task that has run on a
  /// blocking queue for a second is not waited for any more. Other work that never ends
  /// makes it throw `Error` after `real_limit`.
  void settle(Duration real_limit = std::chrono::seconds{60});
  /// The last frame in the main window.
  [[nodiscard]] Picture picture();

  /// The manual clock's time since the start.
  [[nodiscard]] Duration now() const noexcept;
  /// Empty while it runs.
  [[nodiscard]] std::optional<int> exit_code() const noexcept { return exit_code_; }
  /// Shuts it down, unless it has quit by itself, and returns its exit code.
  int quit();

 private:
  class Session;

  void require_running(const char* call) const;
  bool pump();
  void pass_time_until(TimePoint time);
  void run_frame();

  std::shared_ptr<Session> session_;
  std::unique_ptr<Application> app_;
  std::shared_ptr<Window> window_;
  std::optional<int> exit_code_;
};

/// A `Driver` that constructs an `App` from `args`, and reaches it with `->`.
template <std::derived_from<Application> App>
class Test : public Driver {
 public:
  template <class... Args>
  explicit Test(Args&&... args)
      : Driver([&] { return std::make_unique<App>(std::forward<Args>(args)...); }) {}

  App* operator->() const noexcept { return &static_cast<App&>(app()); }
};

}  // namespace mainspring
