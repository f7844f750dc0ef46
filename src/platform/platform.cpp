#include "mainspring/platform/platform.hpp"

#include <fmt/format.h>

#include "core/threads.hpp"
#include "dispatch/activity.hpp"
#include "dispatch/failures.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/core/trace.hpp"
#include "mainspring/dispatch/detail/tape.hpp"
#include "platform/checks.hpp"
#include "platform/dialog_thread.hpp"
#include "platform/event_wait.hpp"
#include "platform/native/commit_lock.hpp"
#include "platform/surface.hpp"

namespace mainspring {

Platform::Platform(const std::function<std::unique_ptr<Backend>(const BackendHost&)>& make_backend)
    : wakeup_(std::make_shared<detail::EventWait>()),
      main_("main", wakeup_),
      openings_("windows", wakeup_),
      dialogs_("dialogs", wakeup_),
      backend_(make_backend(BackendHost{*this})) {
  for (unsigned feature = 0; feature < names_of<Feature>().size(); ++feature) {
    if (backend_->supports(static_cast<Feature>(feature))) features_ |= 1U << feature;
  }
  dialogs_get_a_thread_ = !backend_->dialogs_need_thread_0();
  static_cast<detail::EventWait&>(*wakeup_).connect(backend_.get());
}

Platform::~Platform() {
  try {
    require_thread_0("~Platform()");
    for (PinnedQueue* queue : {&main_, &openings_, &dialogs_}) {
      queue->seal();
      if (queue == &dialogs_) recall_dialogs();  // Last, since its task may wait for the others.
      queue->discard();
    }
    while (!windows_.empty()) {
      const std::shared_ptr<Window> window = windows_.back();
      if (window->surface().is_taken()) window->release_context();
      destroy(*window);
    }
  } catch (const UsageError& error) {
    log::library(log::Level::critical, "The platform cannot shut down. {}", error.what());
    std::terminate();
  }
  static_cast<detail::EventWait&>(*wakeup_).connect(nullptr);
}

void Platform::run_once(TimePoint deadline) {
  require_thread_0("run_once()");
  const bool more = at_top() && main_.serve();
  wait(more ? TimePoint{} : deadline);
}

void Platform::wait(TimePoint deadline) {
  require_thread_0("wait()");
  if (!at_top()) {
    throw UsageError(
        "run_once() or wait() was called from a task or a callback. Call it from main's loop.");
  }
  if (serve_at_top()) deadline = {};
  waiting_ = true;
  const auto done = [](Platform* waited) { waited->waiting_ = false; };
  const std::unique_ptr<Platform, decltype(done)> guard{this, done};
  wakeup_->wait_until(deadline);
}

void Platform::poll() {
  require_thread_0("poll()");
  const detail::Unrecorded own_business;
  if (!waiting_) backend_->wait_events({});  // No toolkit can be entered from its own callback.
}

/// Returns whether it ran any task.
bool Platform::serve_at_top() {
  const bool opened = openings_.backlog() > 0;
  if (opened) openings_.serve();
  if (dialog_thread_ || dialogs_.backlog() == 0) return opened;
  if (std::exchange(dialogs_get_a_thread_, false)) {
    try {
      dialog_thread_ = std::make_unique<detail::DialogThread>(dialogs_, wakeup_);
      return opened;
    } catch (const PlatformError&) {
      detail::report_failure(std::current_exception());
    }
  }
  // A dialog runs a modal loop, which a wake-up has to reach.
  wakeup_->expect_interrupt();
  if (main_.backlog() > 0) wake();
  dialogs_.serve();
  return true;
}

bool BackendHost::serve_nested() const noexcept {
  // A toolkit may also pump events while the program is constructed or destroyed. No task runs
  // then.
  const bool in_loop = platform_->waiting_ || platform_->dialogs_.is_serving();
  if (!in_loop || platform_->main_.is_serving()) return false;
  if (platform_->main_.serve()) return true;
  platform_->wakeup_->expect_interrupt();
  return platform_->main_.backlog() > 0;
}

void Platform::leave_modal_loops() noexcept {
  quitting_ = true;
  wake();
}

void Platform::recall_dialogs() {
  require_thread_0("recall_dialogs()");
  dialogs_get_a_thread_ = false;
  dialog_thread_.reset();
}

bool Platform::at_top() const noexcept {
  return main_queue().is_current() && !waiting_ && detail::this_thread.top == nullptr;
}

void Platform::require_thread_0(const char* call) const {
  if (!main_queue().is_current()) {
    detail::throw_wrong_thread(call, "thread 0", "Call it from the thread that made the platform.");
  }
}

std::shared_ptr<Window> Platform::open_window(const WindowOptions& options, EventCallback callback,
                                              detail::Opening opening) {
  using detail::Opening;
  detail::check(options);
  const detail::Unrecorded own_business;
  std::shared_ptr<Window> window{
      new Window{*this, options, std::move(callback), opening == Opening::plain}};
  if (options.position) window->set_position(*options.position);
  if (options.floating) window->set_floating(true);
  if (options.fullscreen) window->set_fullscreen(options.fullscreen);
  window->set_limits(options.limits);
  if (opening == Opening::in_run) window->set_visible(true);

  if (opening == Opening::before_run || (opening == Opening::plain && at_top())) {
    finish_opening(window, false);
  } else if (!openings_.queue().async([this, window] { finish_opening(window, true); })) {
    window->mirror().closed = true;
  }
  return window;
}

void Platform::finish_opening(const std::shared_ptr<Window>& window, bool announce) {
  if (window->is_closed()) return;
  windows_.push_back(window);
  try {
    window->open(*backend_, wakeup_, announce);
  } catch (...) {
    destroy(*window);
    throw;
  }
}

void Platform::close_window(Window& window) {
  const detail::Unrecorded own_business;
  if (window.surface().is_taken()) window.release_context();
  window.mirror().closed = true;
  if (at_top()) return destroy(window);
  openings_.queue().cleanup([this, closing = window.shared_from_this()] { destroy(*closing); });
}

void Platform::destroy(Window& window) noexcept {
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
  backend_->start_gamepads(gamepads);
}

void Platform::send(const EventCallback& callback, Event event) noexcept {
  trace::mark(event.name(), event.time);
  const detail::CommitLock::Pause no_frame_waits_for_the_callback;
  try {
    if (callback) callback(std::move(event));
  } catch (...) {
    detail::report_failure(std::current_exception());  // It must not unwind through a toolkit.
  }
}

std::vector<Monitor> Platform::monitors() const {
  const std::lock_guard lock{monitors_mutex_};
  return monitors_;
}

void BackendHost::set_monitors(std::vector<Monitor> monitors) const {
  const std::lock_guard lock{platform_->monitors_mutex_};
  platform_->monitors_.swap(monitors);
}

std::vector<const char*> Platform::vulkan_extensions() const {
  return backend_->vulkan_extensions();
}

void Platform::set_clipboard(std::string text) {
  detail::check_text(text, "The text for the clipboard");
  const detail::Unrecorded own_business;
  main_queue().async([this, text = std::move(text)] { backend_->write_clipboard(text); });
}

void Platform::read_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop) {
  auto checked = [answer = std::move(answer)](ClipboardText read) {
    if (!from_utf8(read.text))
      read = {.error = "The clipboard's owner sent text that is not UTF-8."};
    answer(std::move(read));
  };
  const detail::Unrecorded own_business;
  main_queue().async([this, checked = std::move(checked), stop = std::move(stop)] {
    backend_->read_clipboard(checked, stop);
  });
}

}  // namespace mainspring
