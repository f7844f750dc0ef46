#include "mainspring/platform/platform.hpp"

#include <fmt/format.h>

#include "core/threads.hpp"
#include "dispatch/failures.hpp"
#include "dispatch/pinned_core.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/core/trace.hpp"
#include "platform/checks.hpp"
#include "platform/dialog_thread.hpp"
#include "platform/platform_access.hpp"

namespace mainspring {

using detail::Activity;
using detail::PinnedCore;

Platform::Platform(std::shared_ptr<Wakeup> wakeup)
    : wakeup_(std::move(wakeup)),
      main_("main", wakeup_),
      openings_("windows", wakeup_),
      dialogs_("dialogs", wakeup_) {}

Platform::~Platform() = default;

void Platform::shut_down() noexcept {
  try {
    require_thread_0("~Platform()");
    for (const Queue* queue : {&main_queue(), &openings_.queue(), &dialog_queue()}) {
      PinnedCore::of(*queue).advance_to(PinnedCore::Stage::dead);
      if (queue == &dialog_queue()) dialog_thread_.reset();  // Its task may wait for the others.
      PinnedCore::of(*queue).drop_all();
    }
    while (!windows_.empty()) {
      const std::shared_ptr<Window> window = windows_.back();
      if (window->context_thread_ != 0) window->release_context();
      destroy(*window);
    }
  } catch (const UsageError& error) {
    log::library(log::Level::critical, "The platform cannot shut down. {}", error.what());
    std::terminate();
  }
}

void Platform::run_once(TimePoint deadline) {
  require_thread_0("run_once()");
  if (!at_top()) {
    throw UsageError("run_once() was called from a task or a callback. Call it from main's loop.");
  }
  const bool more = main_.serve();
  detail::PlatformAccess::wait(
      *this, detail::PlatformAccess::serve_at_top(*this) || more ? TimePoint{} : deadline);
}

void detail::PlatformAccess::wait(Platform& platform, TimePoint deadline) {
  platform.waiting_ = true;
  const auto done = [](Platform* waited) { waited->waiting_ = false; };
  const std::unique_ptr<Platform, decltype(done)> guard{&platform, done};
  platform.wakeup_->wait_until(deadline);
}

bool Platform::serve_nested() noexcept {
  // Nor while the program is being built or torn down, when some GLFW call may pump as well.
  const bool in_dialog = Activity::inside(PinnedCore::of(dialog_queue()));
  const PinnedCore& main = PinnedCore::of(main_queue());
  if (!(waiting_ || in_dialog) || Activity::inside(main)) return false;
  if (main_.serve()) return true;
  wakeup_->expect_interrupt();
  return main.backlog() > 0;
}

void detail::PlatformAccess::take_dialogs_back(Platform& platform) {
  platform.dialogs_get_a_thread_ = false;
  platform.dialog_thread_.reset();
}

bool detail::PlatformAccess::serve_at_top(Platform& platform) {
  const bool opened = PinnedCore::of(platform.openings_.queue()).backlog() > 0;
  if (opened) platform.openings_.serve();
  if (platform.dialog_thread_ || PinnedCore::of(platform.dialog_queue()).backlog() == 0) {
    return opened;
  }
  if (std::exchange(platform.dialogs_get_a_thread_, false)) {
    try {
      platform.dialog_thread_ = std::make_unique<DialogThread>(platform.dialogs_, platform.wakeup_);
      return opened;
    } catch (const PlatformError&) {
      report_failure(std::current_exception());
    }
  }
  // A dialog runs a loop of its own, which a wake-up has to reach.
  platform.wakeup_->expect_interrupt();
  if (PinnedCore::of(platform.main_queue()).backlog() > 0) platform.wake();
  platform.dialogs_.serve();
  return true;
}

bool Platform::at_top() const noexcept {
  return main_queue().is_current() && !waiting_ && detail::this_thread.top == nullptr;
}

void Platform::require_thread_0(const char* call) const {
  if (!main_queue().is_current()) {
    detail::throw_wrong_thread(call, "thread 0", "Call it from the thread that made the platform.");
  }
}

std::shared_ptr<Window> Platform::open_window(const WindowOptions& options,
                                              EventCallback callback) {
  return open_window(options, std::move(callback), false, at_top());
}

std::shared_ptr<Window> Platform::open_window(const WindowOptions& options, EventCallback callback,
                                              bool deferred, bool at_once) {
  detail::check(options);
  std::shared_ptr<Window> window = make_window(options);
  window->callback_ = std::move(callback);
  window->deferred_ = deferred;
  if (options.position) window->set_position(*options.position);
  if (options.floating) window->set_floating(true);
  if (options.fullscreen) window->set_fullscreen(options.fullscreen);
  window->set_limits(options.limits);
  if (deferred && !at_once) window->set_visible(true);

  if (at_once) {
    finish_opening(window, false);
  } else if (!openings_.queue().async([this, window] { finish_opening(window, true); })) {
    window->closed_ = true;
  }
  return window;
}

void Platform::finish_opening(const std::shared_ptr<Window>& window, bool announce) {
  if (window->closed_) return;
  WindowState state;
  try {
    state = window->open();
  } catch (...) {
    window->closed_ = true;
    throw;
  }
  windows_.push_back(window);
  window->ready_ = true;
  if (announce) {
    window->emit(WindowResized{state.size.width, state.size.height});
    window->emit(FramebufferResized{state.framebuffer.width, state.framebuffer.height});
    window->emit(WindowRescaled{state.scale});
    if (state.position) window->emit(WindowMoved{state.position->x, state.position->y});
    if (state.maximized) window->emit(WindowMaximized{true});
  } else {
    const std::lock_guard lock{window->state_lock_};
    window->state_ = state;
  }
  window->apply_pending();
  if (announce) window->emit(WindowOpened{});
}

void Platform::close_window(Window& window) {
  if (window.context_thread_ != 0) window.release_context();
  window.closed_ = true;
  if (at_top()) return destroy(window);
  openings_.queue().cleanup([this, closing = window.shared_from_this()] { destroy(*closing); });
}

void Platform::destroy(Window& window) noexcept {
  window.closed_ = true;
  {
    const std::lock_guard lock{window.life_mutex_};
    if (!window.ready_.exchange(false)) return;
  }
  window.callback_ = nullptr;
  window.destroy();
  std::erase_if(windows_, [&](const auto& open) { return open.get() == &window; });
}

void Platform::listen(EventCallback callback, const GamepadOptions& gamepads) {
  require_thread_0("listen()");
  if (!(gamepads.dead_zone >= 0 && gamepads.dead_zone <= 0.9)) {
    throw UsageError(
        fmt::format("A dead zone of {} is out of range. Use 0 to 0.9.", gamepads.dead_zone));
  }
  callback_ = std::move(callback);
  start_gamepads(gamepads);
}

void Platform::emit(EventData data) { send(callback_, Event{data}); }

void Platform::send(const EventCallback& callback, Event event) noexcept {
  trace::mark(event.name(), event.time);
  try {
    if (callback) callback(std::move(event));
  } catch (...) {
    detail::report_failure(std::current_exception());  // It must not unwind through GLFW.
  }
}

void Platform::lack(std::initializer_list<Feature> features) noexcept {
  for (const Feature feature : features) features_ &= ~bit(feature);
}

std::vector<Monitor> Platform::monitors() const {
  const std::lock_guard lock{monitors_mutex_};
  return monitors_;
}

void Platform::set_monitors(std::vector<Monitor> monitors) {
  const std::lock_guard lock{monitors_mutex_};
  monitors_.swap(monitors);
}

std::vector<const char*> Platform::vulkan_extensions() const {
  throw PlatformError("The headless platform has no Vulkan surfaces. Run with a display.");
}

void Platform::set_clipboard(std::string text) {
  detail::check_text(text, "The text for the clipboard");
  main_queue().async([this, text = std::move(text)] { write_clipboard(text); });
}

void Platform::read_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop) {
  auto checked = [answer = std::move(answer)](ClipboardText read) {
    if (!from_utf8(read.text))
      read = {.error = "The clipboard's owner sent text that is not UTF-8."};
    answer(std::move(read));
  };
  main_queue().async([this, checked = std::move(checked), stop = std::move(stop)] {
    fetch_clipboard(checked, stop);
  });
}

}  // namespace mainspring
