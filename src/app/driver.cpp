#include <fmt/format.h>

#include <thread>
#include <utility>

#include "app/runtime.hpp"
#include "dispatch/registry.hpp"
#include "mainspring/app/driver.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/manual_clock.hpp"
#include "platform/checks.hpp"
#include "platform/click_counter.hpp"

namespace mainspring {

using namespace std::chrono_literals;

/// The state of a test run: the manual clock, whether a frame may run, and the keys that are down.
class Driver::Session final : public FrameSource {
 public:
  TimePoint next_frame(Application& /*app*/, EventMailbox& /*live*/) override {
    return may_run ? TimePoint{} : never;
  }

  void on_frame(Application& /*app*/, FrameInput& input) override {
    may_run = false;
    stamp(input.events);
    input.events.swap(arrived_);
    arrived_.clear();
    input.now = clock.now();
    first_frame_ = first_frame_.value_or(input.now);
    input.time = input.now - *first_frame_;
    input.period = cadence_.period();
  }

  /// When the next frame is due, at the application's frame rate of the moment.
  TimePoint next_slot(const Application& app) {
    const double limit = app.timing().frame_rate.value_or(0);
    const double rate = limit > 0 ? limit : 60;
    if (rate != cadence_.rate()) {
      if (slots_ > 0) origin_ += cadence_.time_of(std::exchange(slots_, 1) - 1);
      cadence_ = Cadence{rate};
      slots_ = std::max(slots_, cadence_.tick_at(clock.now() - origin_ - 1ns) + 1);
    }
    return origin_ + cadence_.time_of(slots_);
  }
  void take_slot() noexcept { ++slots_; }
  void skip_slots_before(TimePoint time) noexcept {
    slots_ = std::max(slots_, cadence_.tick_at(time - origin_));
  }

  /// Events carry the real time, so they are restamped before the manual clock moves on.
  void stamp(std::vector<Event>& events) {
    for (Event& event : events) arrived_.emplace_back(std::move(event)).time = clock.now();
    events.clear();
  }

  Modifiers hold(Key key, bool down) {
    held_.apply(down ? Event{KeyPressed{key}} : Event{KeyReleased{key}});
    return modifiers();
  }
  [[nodiscard]] Modifiers modifiers() const {
    const auto either = [&](Key left, Key right) { return held_.down(left) || held_.down(right); };
    return {either(Key::left_shift, Key::right_shift),
            either(Key::left_control, Key::right_control), either(Key::left_alt, Key::right_alt),
            either(Key::left_super, Key::right_super)};
  }

  ManualClock clock;
  detail::WorkerWatch workers;
  bool may_run = false;
  LayoutChanged layout;
  Point pointer;
  detail::ClickCounter clicks;

 private:
  Cadence cadence_{60};
  TimePoint origin_{};
  std::int64_t slots_ = 0;  // Those that have passed since the origin.
  std::vector<Event> arrived_;
  std::optional<TimePoint> first_frame_;
  Input held_;
};

Driver::Driver(const std::function<std::unique_ptr<Application>()>& make)
    : session_(std::make_shared<Session>()) {
  {
    const Launch launch{[&](Options& options) {
      options.headless = true;
      options.platform = nullptr;
      options.threads = Threads::single;
      options.taps.insert(options.taps.begin(), session_);
    }};
    app_ = make();
  }
  if (!app_) throw UsageError("There is no application to drive: the function returned null.");
  window_ = app_->window().shared_from_this();
  detail::runtime_of(*app_).start();
  pump();
}

Driver::~Driver() {
  try {
    quit();
  } catch (...) {
    log::library(log::Level::error, "{}", describe(std::current_exception()));
  }
}

void Driver::select(Window& window) { window_ = window.shared_from_this(); }

void Driver::send(const EventData& event) {
  require_running("An input call");
  const Event owned{event};
  if (const auto* const layout = owned.get_if<LayoutChanged>()) session_->layout = *layout;
  if (owned.in(Category::gamepad)) return app_->post_event(event);
  window_->inject(event);
}

void Driver::press(Key key) {
  send(KeyPressed{key, false, session_->hold(key, true), session_->layout.letter(key)});
}

void Driver::release(Key key) {
  send(KeyReleased{key, session_->hold(key, false), session_->layout.letter(key)});
}

void Driver::tap(Key key) {
  press(key);
  release(key);
}

void Driver::type(std::string_view text) {
  detail::check_text(text, "The text to type");
  for (const char32_t code_point : from_utf8(text).value_or(U"")) send(TextEntered{code_point});
}

void Driver::move_to(Point point) {
  const Point from = std::exchange(session_->pointer, point);
  send(MouseMoved{point.x, point.y, point.x - from.x, point.y - from.y});
}

void Driver::press(MouseButton button) {
  const Point at = session_->pointer;
  send(MousePressed{button, at.x, at.y, session_->modifiers(),
                    session_->clicks.count(button, at, session_->clock.now())});
}

void Driver::release(MouseButton button) {
  send(MouseReleased{button, session_->pointer.x, session_->pointer.y, session_->modifiers()});
}

void Driver::click(Point point, MouseButton button) {
  move_to(point);
  press(button);
  release(button);
}

void Driver::scroll(double dy, double dx) { send(MouseScrolled{dx, dy, session_->modifiers()}); }

void Driver::resize(Size size) {
  require_running("resize()");
  window_->set_size(size);
}

void Driver::plug_gamepad(int gamepad) { send(GamepadConnected{gamepad, "Test gamepad"}); }

void Driver::press(GamepadButton button, int gamepad) { send(GamepadPressed{gamepad, button}); }

void Driver::release(GamepadButton button, int gamepad) { send(GamepadReleased{gamepad, button}); }

void Driver::move(GamepadAxis axis, double value, int gamepad) {
  send(GamepadMoved{gamepad, axis, value});
}

void Driver::require_running(const char* call) const {
  if (!exit_code_) return;
  throw UsageError(fmt::format("{} came too late: the application has quit, with exit code {}.",
                               call, *exit_code_));
}

/// Takes one turn of the loop, or all the rest if it is quitting. Returns whether it has more to
/// do.
bool Driver::pump() {
  if (exit_code_) return false;
  detail::Runtime& runtime = detail::runtime_of(*app_);
  std::optional<TimePoint> next = runtime.turn();
  if (next && !runtime.control->is_quitting()) {
    const bool busy = *next != never || !runtime.is_idle();
    runtime.platform->wait({});
    return busy;
  }
  for (; next; next = runtime.turn()) runtime.platform->wait(*next);
  exit_code_ = 1;
  exit_code_ = runtime.finish();
  return false;
}

void Driver::settle(Duration real_limit) {
  require_running("settle()");
  detail::Runtime& runtime = detail::runtime_of(*app_);
  const TimePoint start = Clock::now();
  const TimePoint limit = deadline_after(start, real_limit);
  for (;;) {
    // Workers first: once none has work, only this thread can make more.
    const bool workers_busy = session_->workers.sees_work();
    const bool busy = pump();
    if (exit_code_) return;
    if (!workers_busy && !busy && !session_->workers.sees_work() && runtime.is_idle()) break;
    if (!busy) std::this_thread::sleep_for(std::min<Duration>((Clock::now() - start) / 8, 1ms));
    if (Clock::now() >= limit) {
      throw Error(
          "The queues did not settle. A task may repost itself for ever. One that is meant to stay "
          "belongs on a queue of Priority::blocking.");
    }
  }
  std::vector<Event> events;
  runtime.control->mailbox.take(events);
  session_->stamp(events);
}

/// The queues must have settled.
void Driver::pass_time_until(TimePoint time) {
  session_->clock.advance_to(time, [this] {
    if (!exit_code_) settle();
  });
}

void Driver::run_frame() {
  session_->may_run = true;
  while (session_->may_run && !exit_code_) pump();
  if (!exit_code_) settle();
}

void Driver::step(std::uint64_t frames) {
  require_running("step()");
  settle();
  for (; frames > 0 && !exit_code_; --frames) {
    pass_time_until(session_->next_slot(*app_));
    session_->take_slot();
    run_frame();
  }
}

void Driver::advance(Duration time) {
  require_running("advance()");
  const detail::Control& control = *detail::runtime_of(*app_).control;
  const TimePoint end = deadline_after(session_->clock.now(), time);
  settle();
  while (!exit_code_ && session_->next_slot(*app_) <= end) {
    pass_time_until(session_->next_slot(*app_));
    session_->take_slot();
    if (control.wants_frame()) {
      run_frame();
    } else {  // Nothing can happen before the next timer.
      session_->skip_slots_before(std::min(end, session_->clock.next_timer()));
    }
  }
  if (!exit_code_) pass_time_until(end);
}

Picture Driver::picture() {
  return app_->gl_queue().sync([](Gpu& gpu) { return gpu.read_pixels(); });
}

Duration Driver::now() const noexcept { return session_->clock.now().time_since_epoch(); }

int Driver::quit() {
  app_->quit();
  pump();
  return exit_code_.value_or(1);
}

}  // namespace mainspring
