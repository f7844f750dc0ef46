#include "mainspring/platform/window.hpp"

#include <fmt/format.h>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "dispatch/ledger.hpp"
#include "platform/surface.hpp"

// A window's life, its events, and the checks before its surface. The setters are in
// window_setters.cpp.
namespace mainspring {

Window::Window(Platform& platform, const WindowOptions& options, EventCallback callback,
               bool mirrors_events)
    : id_(++platform.last_window_id_),
      options_(options),
      main_queue_(platform.main_queue()),
      features_(platform.features_),
      mirrors_events_(mirrors_events),
      callback_(std::move(callback)),
      surface_(std::make_unique<detail::Surface>(options)),
      vsync_(options.vsync),
      title_(options.title),
      changes_(std::make_unique<WindowChanges>()) {
  mirror_.write({.size = options.size});
}

Window::~Window() = default;

/// With `announce`, the window is known to the program already, so its first state comes as events.
void Window::open(Backend& backend, const std::shared_ptr<Wakeup>& thread_0, bool announce) {
  backend_ = backend.open_window(options_, WindowHost{*this});
  if (!backend_)
    throw UsageError("Backend::open_window() returned null. To refuse, throw PlatformError.");
  surface_->open(*backend_, {thread_0, [this] { inject(WindowExposed{}); }});
  const WindowState state = backend_->first_state();
  mirror_.ready = true;
  if (announce) {
    emit(WindowResized{state.size.width, state.size.height});
    emit(FramebufferResized{state.framebuffer.width, state.framebuffer.height});
    emit(WindowRescaled{state.scale});
    if (state.position) emit(WindowMoved{state.position->x, state.position->y});
    if (state.maximized) emit(WindowMaximized{true});
  } else {
    mirror_.write(state);
  }
  apply_changes();
  if (announce) emit(WindowOpened{});
}

void Window::destroy() noexcept {
  mirror_.closed = true;
  {
    const std::lock_guard lock{backend_mutex_};
    mirror_.ready = false;
  }
  callback_ = nullptr;
  surface_->close();
  backend_.reset();
}

std::string Window::title() const {
  const std::lock_guard lock{changes_mutex_};
  return title_;
}

bool Window::supports(Feature feature) const noexcept {
  return (features_ >> static_cast<unsigned>(feature) & 1U) != 0;
}

void Window::emit(const EventData& data) {
  if (mirror_.ready) surface_->native()->on_event(data);
  Event event{data, id_};
  if (mirrors_events_) mirror_.apply(event);
  Platform::send(callback_, std::move(event));
}

void Window::inject(EventData event) {
  if (detail::Ledger::is_replaying()) return;  // The recording has it.
  const detail::Unrecorded own_business;
  main_queue_.async([self = shared_from_this(), owned = Event{std::move(event)}] {
    if (!self->is_closed()) self->emit(owned.data);
  });
}

NativeHandles Window::native_handles() const {
  const std::lock_guard lock{backend_mutex_};
  if (is_closed() && !mirror_.ready) return {};
  require_ready("native_handles()");
  return surface_->native()->handles;
}

std::uint64_t Window::vulkan_surface(void* instance) const {
  const std::lock_guard lock{backend_mutex_};
  if (is_closed()) return 0;
  require_ready("create_vulkan_surface()");
  if (surface_->has_context || instance == nullptr) {
    throw UsageError(
        "create_vulkan_surface() needs an instance, and a window opened with gl.api = "
        "GlApi::none.");
  }
  return backend_->make_vulkan_surface(instance);
}

void Window::set_presenter(Presenter presenter) {
  const std::lock_guard lock{backend_mutex_};
  if (is_closed()) return;
  require_ready("set_presenter()");
  if (!presenter.present) throw UsageError("set_presenter() needs a `present` function.");
  if (surface_->has_context || surface_->can_present()) {
    throw UsageError("This window has a presenter already. One with a GL context has GL's.");
  }
  surface_->set_presenter(std::move(presenter));
}

void Window::make_current() {
  require_ready("make_current()");
  if (!surface_->has_context) {
    throw UsageError("This window has no GL context, because it was opened with GlApi::none.");
  }
  surface_->make_current();
}

void Window::release_context() {
  require_context("release_context()");
  surface_->release_context();
}

TimePoint Window::wait_for_frame() {
  require_own_loop("wait_for_frame()");
  if (!surface_->own_loop) {
    surface_->own_loop = std::make_unique<detail::Surface::OwnLoop>();
    os::make_thread_punctual();
  }
  auto& [schedule, alarm, plan, due] = *surface_->own_loop;
  // If the last frame was not swapped, then nothing has held the loop back.
  const bool needs_limiter = plan && plan->kind != detail::FramePlan::Kind::timed;
  for (;;) {
    const TimePoint now = Clock::now();
    const bool visible = !surface_->is_covered() && !state().minimized;
    plan = schedule.next({.vsync = vsync_,
                          .clock = surface_->clock(),
                          .refresh_rate = refresh_rate_,
                          .monitor = monitor_,
                          .main_visible = visible && !needs_limiter,
                          .any_visible = visible},
                         now);
    if (const auto started = alarm.poll(plan->start, now)) {
      due = *started;
      return schedule.began(*plan, Clock::now());
    }
    if (surface_->has_context) surface_->native()->after_gl_calls();
    detail::Signal{}.wait_until(alarm.time());
    if (surface_->has_context) surface_->native()->before_gl_calls();
  }
}

void Window::swap_buffers() {
  surface_->has_context ? require_context("swap_buffers()") : require_own_loop("swap_buffers()");
  if (!surface_->can_present()) {
    throw UsageError("swap_buffers() needs a GL context, or a presenter from set_presenter().");
  }
  detail::Surface::OwnLoop* const loop = surface_->own_loop.get();
  const auto plan = loop != nullptr ? std::exchange(loop->plan, {}) : std::nullopt;
  detail::PresentTimes times{.due = plan ? loop->due : TimePoint{}, .updated = Clock::now()};
  // The system would refuse the frames of a hidden window.
  if (plan && (surface_->is_hidden() || state().minimized)) {
    surface_->skip();
  } else if (surface_->present(vsync_, plan.value_or(detail::FramePlan{}), times) && plan) {
    loop->schedule.presented(*plan, times);
  }
  surface_->native()->after_gl_calls();
  if (surface_->has_context) surface_->native()->before_gl_calls();
}

Window::GlFunction Window::gl_function(const char* name) const {
  require_context("gl_function()");
  return name != nullptr ? surface_->context().find_function(name) : nullptr;
}

void Window::require_ready(const char* call) const {
  if (mirror_.ready) return;
  throw UsageError(
      fmt::format("{} was called on window {}, which {}.", call, id_,
                  is_closed() ? "has closed" : "is not ready. Wait for its WindowOpened event"));
}

void Window::require_own_loop(const char* call) const {
  if (!mirrors_events_) {
    throw UsageError(fmt::format(
        "{} is for a hand-made loop. An application paces and presents by itself.", call));
  }
  surface_->has_context ? require_context(call) : require_ready(call);
}

void Window::require_context(const char* call) const {
  if (surface_->is_current()) return;
  require_ready(call);
  detail::throw_wrong_thread(call, "the thread where this window's context is current",
                             mirrors_events_ ? "Call make_current() there first."
                                             : "Call it in a draw or on the GL queue.");
}

}  // namespace mainspring
