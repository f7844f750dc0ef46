#include <utility>

#include "app/runtime.hpp"
#include "dispatch/activity.hpp"
#include "platform/checks.hpp"

// Putting a runtime together. Running it is in runtime.cpp, and taking it apart in shutdown.cpp.
namespace mainspring {
namespace {

constinit thread_local Launch* innermost_launch = nullptr;

Options resolve(Options options) {
  if (detail::this_thread.top != nullptr) {
    throw UsageError(
        "An Application was constructed inside a task, and its shutdown would wait for that task. "
        "Construct it from main() or from a thread of its own.");
  }
  Launch::apply(options);
  detail::check(options.window);
  detail::check(Timing{.frame_rate = options.frame_rate, .step_rate = options.step_rate});
  if (options.catch_up < Duration::zero()) throw UsageError("catch_up must not be negative.");
  if (options.last_picture && options.window.gl.api == GlApi::none) {
    throw UsageError("A picture of the last frame needs a GL context, and this window has none.");
  }
  std::erase(options.taps, nullptr);
  return options;
}

std::unique_ptr<Platform> make_platform(const Options& options) {
  if (!options.platform) return options.headless ? Platform::headless() : Platform::desktop();
  std::unique_ptr<Platform> platform = options.platform();
  if (!platform) throw UsageError("Options::platform returned no platform.");
  return platform;
}

detail::Control::Wakeups make_wakeups(const Platform& platform, Threads threads) {
  const auto& main = platform.wakeup();
  const auto frame = threads == Threads::single ? main : std::make_shared<Wakeup>();
  return {main, frame, threads == Threads::split ? std::make_shared<Wakeup>() : frame};
}

EventCallback forward_to(const std::shared_ptr<detail::Control>& control) {
  return [control](Event event) { control->post(std::move(event)); };
}

}  // namespace

Launch::Launch(std::function<void(Options&)> adjust)
    : adjust_(std::move(adjust)), outer_(std::exchange(innermost_launch, this)) {}

Launch::~Launch() { innermost_launch = outer_; }

void Launch::apply(Options& options) {
  for (Launch* launch = innermost_launch; launch != nullptr; launch = launch->outer_) {
    if (const auto adjust = std::exchange(launch->adjust_, nullptr)) adjust(options);
  }
}

namespace detail {

Runtime::Runtime(Application& owner, Options wanted)
    : app(owner),
      options(resolve(std::move(wanted))),
      platform(make_platform(options)),
      control(
          std::make_shared<Control>(make_wakeups(*platform, options.threads), options.on_demand)),
      signals([this] { control->interrupt(); }),
      frame_queue("frame", control->wakeups.frame),
      ledger(options, *control, frame_queue.queue()),
      windows(open_now(options.window)),
      gl(*control, windows.main_window(), options.threads == Threads::split,
         [this](std::uint64_t frame, WindowId window) { return read_late_pointer(frame, window); }),
      layers(app, *control,
             [this] {
               return [this, position = frame_queue.position(), drawn = gl.fence(),
                       loaded = gl.loading_tasks().position()] {
                 return frame_queue.has_run(position) && drawn() &&
                        gl.loading_tasks().has_run(loaded);
               };
             }),
      time(options, *control, frame_queue.queue(), ledger),
      loop({app, options, *platform, *control, frame_queue, clipboard, windows, gl, layers, time,
            ledger}),
      failures_(std::in_place, [this](const std::exception_ptr& error) {
        if (!ledger.is_replaying() || !Ledger::instance().defer(error)) control->fail(error);
      }) {
  const Unrecorded own_business;
  platform->listen(forward_to(control), options.gamepads);
}

std::shared_ptr<Window> Runtime::open_now(const WindowOptions& wanted) {
  const Unrecorded own_business;
  auto window = platform->open_window(wanted, forward_to(control), Opening::before_run);
  WindowState state = window->state();
  for (const auto& tap : options.taps) tap->on_open(window->id(), state);
  window->mirror().write(state);
  return window;
}

std::shared_ptr<Window> Runtime::open_window(const WindowOptions& wanted) {
  if (platform->main_queue().is_current() && !started_) {
    auto window = windows.add([&] { return open_now(wanted); });
    windows.find(window->id())->opened = true;
    gl.add_window(window);
    return window;
  }
  return windows.add(
      [&] { return platform->open_window(wanted, forward_to(control), Opening::in_run); });
}

}  // namespace detail
}  // namespace mainspring
