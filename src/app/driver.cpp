#include <fmt/format.h>

#include <utility>

#include "app/runtime.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/tracker.hpp"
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
  std::optional<Cadence> cadence;
  std::int64_t next_slot = 0;
  bool may_run = false;
  Point pointer;
  detail::ClickCounter clicks;

 private:
  std::vector<Event> arrived_;
  std::optional<TimePoint> first_frame_;
  Input held_;
};

namespace {

/// What a US layout prints on the key. The values of those keys are ASCII.
char32_t letter_of(Key key) {
  const auto code = static_cast<char32_t>(key);
  if (key >= Key::a && key <= Key::z) return code - U'A' + U'a';
  return key > Key::space && key <= Key::grave_accent ? code : 0;
}

}  // namespace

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
  const double rate = app_->options().frame_rate.value_or(0);
  session_->cadence.emplace(rate > 0 ? rate : 60);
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
  if (Event{event}.in(Category::gamepad)) return app_->post_event(event);
  window_->inject(event);
}

void Driver::press(Key key) {
  send(KeyPressed{key, false, session_->hold(key, true), letter_of(key)});
}

void Driver::release(Key key) {
  send(KeyReleased{key, session_->hold(key, false), letter_of(key)});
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

void Driver::scroll(double dy, double dx) { send(MouseScrolled{dx, dy}); }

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
  const TimePoint limit = deadline_after(Clock::now(), real_limit);
  for (;;) {
    // Workers first: once none has work, only this thread can make more.
    const bool workers_busy = detail::flush_pools();
    bool busy = pump();
    while (!exit_code_ && (busy || !detail::all_flushed().empty()) && Clock::now() < limit) {
      if (!busy) std::ignore = detail::all_flushed().wait_until(Clock::now() + 200us, "settle()");
      busy = pump();
    }
    if (exit_code_) return;
    if (!workers_busy && !busy && !detail::flush_pools() && runtime.is_idle()) break;
    if (Clock::now() >= limit) {
      throw Error(
          "The queues did not settle. A task may be blocked, or may repost itself for ever.");
    }
  }
  std::vector<Event> events;
  runtime.control->mailbox.take(events);
  session_->stamp(events);
}

void Driver::pass_time_until(TimePoint time) {
  settle();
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
  for (; frames > 0 && !exit_code_; --frames) {
    pass_time_until(TimePoint{session_->cadence->time_of(session_->next_slot++)});
    run_frame();
  }
}

void Driver::advance(Duration time) {
  require_running("advance()");
  const Cadence& cadence = *session_->cadence;
  const detail::Control& control = *detail::runtime_of(*app_).control;
  const TimePoint end = deadline_after(session_->clock.now(), time);
  while (!exit_code_ && TimePoint{cadence.time_of(session_->next_slot)} <= end) {
    pass_time_until(TimePoint{cadence.time_of(session_->next_slot++)});
    if (control.wants_frame()) {
      run_frame();
    } else {  // Nothing can happen before the next timer.
      const TimePoint quiet_until = std::min(end, session_->clock.next_timer());
      session_->next_slot =
          std::max(session_->next_slot, cadence.tick_at(quiet_until.time_since_epoch()));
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
