#include "mainspring/platform/window.hpp"

#include <fmt/format.h>

#include "core/threads.hpp"
#include "mainspring/platform/platform.hpp"
#include "platform/window_changes.hpp"

// A window's life, its events and its context. The setters are in window_setters.cpp.
namespace mainspring {
namespace {

// A thread has one current context, so taking another lets go of this one.
constinit thread_local std::atomic<unsigned>* own_context = nullptr;

}  // namespace

Window::Window(Platform& platform, const WindowOptions& options)
    : id_(++platform.last_window_id_),
      options_(options),
      main_queue_(platform.main_queue()),
      features_(platform.features_),
      vsync_(options.vsync),
      state_{.size = options.size},
      title_(options.title),
      changes_(std::make_unique<detail::WindowChanges>()) {}

Window::~Window() = default;

std::string Window::title() const {
  const std::lock_guard lock{changes_mutex_};
  return title_;
}

bool Window::supports(Feature feature) const noexcept {
  return (features_ & Platform::bit(feature)) != 0;
}

void Window::emit(EventData data) {
  Event event{data, id_};
  if (!deferred_) acknowledge(event);
  Platform::send(callback_, std::move(event));
}

void Window::acknowledge(const Event& event) {
  if (!event.in(Category::window)) return;
  const std::lock_guard lock{state_lock_};
  state_.apply(event);
}

void Window::inject(EventData event) {
  main_queue_.async([self = shared_from_this(), owned = Event{event}] {
    if (!self->closed_) self->emit(owned.data);
  });
}

NativeHandles Window::native_handles() const {
  const std::lock_guard lock{life_mutex_};
  if (closed_ && !ready_) return {};
  require_ready("native_handles()");
  return handles();
}

std::uint64_t Window::vulkan_surface(void* instance) const {
  const std::lock_guard lock{life_mutex_};
  if (closed_) return 0;
  require_ready("create_vulkan_surface()");
  if (options_.gl.api != GlApi::none || instance == nullptr) {
    throw UsageError(
        "create_vulkan_surface() needs an instance, and a window opened with gl.api = "
        "GlApi::none.");
  }
  return make_vulkan_surface(instance);
}

std::uint64_t Window::make_vulkan_surface(void* /*instance*/) const {
  throw PlatformError("A headless window has no Vulkan surface. Run with a display.");
}

void Window::make_current() {
  require_ready("make_current()");
  if (options_.gl.api == GlApi::none) {
    throw UsageError("This window has no GL context, because it was opened with GlApi::none.");
  }
  if (own_context == &context_thread_) return;
  unsigned nobody = 0;
  if (!context_thread_.compare_exchange_strong(nobody, detail::thread_number())) {
    detail::throw_wrong_thread("make_current()", "the thread that has the context",
                               "Call release_context() there first, or use the GL queue.");
  }
  try {
    bind_context();
  } catch (...) {
    context_thread_ = 0;
    throw;
  }
  if (own_context != nullptr) *own_context = 0;
  own_context = &context_thread_;
  before_gl_calls();
}

void Window::release_context() {
  require_context("release_context()");
  after_gl_calls();
  unbind_context();
  own_context = nullptr;
  context_thread_ = 0;
}

void Window::swap_buffers() {
  require_context("swap_buffers()");
  const bool vsync = vsync_;
  if (!vsync || wait_for_display()) swap(vsync);
  after_gl_calls();
  before_gl_calls();
}

Window::GlFunction Window::gl_function(const char* name) const {
  require_context("gl_function()");
  return name != nullptr ? find_function(name) : nullptr;
}

void Window::require_ready(const char* call) const {
  if (ready_) return;
  if (closed_) {
    throw UsageError(fmt::format("{} was called on window {}, which has closed.", call, id_));
  }
  throw UsageError(fmt::format(
      "{} was called on window {}, which is not ready. Wait for its WindowOpened event.", call,
      id_));
}

void Window::require_context(const char* call) const {
  if (own_context == &context_thread_) return;
  require_ready(call);
  detail::throw_wrong_thread(call, "the thread where this window's context is current",
                             "Call it in a draw or on the GL queue, or call make_current() first.");
}

}  // namespace mainspring
