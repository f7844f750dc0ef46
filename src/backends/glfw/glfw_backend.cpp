#include "backends/glfw/glfw_backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "backends/glfw/glfw_window.hpp"
#include "core/os.hpp"
#include "core/threads.hpp"

namespace mainspring {
namespace {

constexpr Duration gamepad_interval = std::chrono::milliseconds{4};

// GLFW's monitor and joystick callbacks carry no pointer. Only thread 0 touches these.
constinit bool glfw_is_running = false;
constinit detail::GlfwBackend* living = nullptr;

void wait_in_glfw(TimePoint deadline) {
  if (deadline == never) return glfwWaitEvents();
  const Duration left = deadline - Clock::now();
  left > Duration::zero() ? glfwWaitEventsTimeout(to_seconds(left)) : glfwPollEvents();
}

std::optional<detail::GamepadSample> sample_gamepad(int gamepad) {
  GLFWgamepadstate state;
  if (glfwGetGamepadState(gamepad, &state) != GLFW_TRUE) return std::nullopt;
  const char* const model = glfwGetGamepadName(gamepad);
  detail::GamepadSample sample{.model = model != nullptr ? model : ""};
  static_assert(gamepad_button_count == GLFW_GAMEPAD_BUTTON_LAST + 1 &&
                gamepad_axis_count == GLFW_GAMEPAD_AXIS_LAST + 1 &&
                most_gamepads == GLFW_JOYSTICK_LAST + 1);
  std::copy_n(std::begin(state.buttons), gamepad_button_count, sample.buttons.begin());
  std::copy_n(std::begin(state.axes), gamepad_axis_count, sample.axes.begin());
  return sample;
}

}  // namespace

std::unique_ptr<Platform> Platform::desktop() {
  if (!os::is_main_thread()) {
    detail::throw_wrong_thread("Platform::desktop(), which an Application's constructor calls,",
                               "the process's main thread", "Start the program from main().");
  }
  if (glfw_is_running) {
    throw UsageError(
        "A second application or platform was made while one is alive, and GLFW allows only one. "
        "Destroy the first, open another window in it, or make one of them headless.");
  }
  return make<detail::GlfwBackend>();
}

namespace detail {

GlfwBackend::Library::Library() {
  glfwSetErrorCallback(GlfwErrors::on_error);
  prepare_glfw();
  const GlfwErrors errors;
  if (glfwInit() != GLFW_TRUE) {
    throw PlatformError(
        fmt::format("There is no display to open a window on ({}). Run it in a desktop session, "
                    "which on Linux sets "
                    "DISPLAY or WAYLAND_DISPLAY, or run headless (the option `headless`, which is "
                    "--headless with "
                    "ms::Flags).",
                    errors.description));
  }
  glfw_is_running = true;
}

GlfwBackend::Library::~Library() {
  glfwTerminate();
  glfw_is_running = false;
}

GlfwBackend::GlfwBackend(BackendHost host)
    : host_(host),
      native_(NativeSystem::create(
          display_.system, {.host = host,
                            .display = display_.display,
                            .wait_events = wait_in_glfw,
                            .wake = glfwPostEmptyEvent,
                            .dropped = [this](std::uintptr_t window,
                                              const Paths& paths) { pass_on_drop(window, paths); },
                            .own_drops = [] { return HandlingEvents::drops_begun; }})) {
  refresh_monitors();
  living = this;
  glfwSetMonitorCallback([](GLFWmonitor* monitor, int event) {
    if (event == GLFW_DISCONNECTED) living->monitors_.forget(monitor);
    living->monitors_changed_ = true;
  });
}

GlfwBackend::~GlfwBackend() {
  glfwSetMonitorCallback(nullptr);
  if (gamepads_) glfwSetJoystickCallback(nullptr);
  living = nullptr;
}

bool GlfwBackend::supports(Feature feature) const {
  const bool wayland = system() == WindowSystem::wayland;
  const bool cocoa = system() == WindowSystem::cocoa;
  switch (feature) {
    case Feature::icon:
      return !wayland && !cocoa;
    case Feature::confined_cursor:
      return MAINSPRING_GLFW_3_4 && !cocoa;
    case Feature::more_cursor_shapes:
    case Feature::click_through:
      return MAINSPRING_GLFW_3_4;
    default:
      return !wayland;
  }
}

std::unique_ptr<BackendWindow> GlfwBackend::open_window(const WindowOptions& options,
                                                        WindowHost host) {
  return std::make_unique<GlfwWindow>(*this, options, host);
}

GLFWwindow* GlfwBackend::shared_context() {
  // On Windows a context cannot be shared while it is current on another thread.
  if (system() == WindowSystem::win32) {
    if (root_ == nullptr) root_ = glfwCreateWindow(1, 1, "", nullptr, nullptr);
    return root_;
  }
  for (GlfwWindow* window : windows) {
    if (window->context() != nullptr) return window->handle();
  }
  return nullptr;
}

void GlfwBackend::refresh_monitors() {
  host_.set_monitors(monitors_.read());
  for (GlfwWindow* window : windows) window->follow_monitor();
}

void GlfwBackend::pass_on_drop(std::uintptr_t window, const Paths& paths) {
  host_.main_queue().async([this, window, paths] {
    for (GlfwWindow* open : windows) {
      if (open->handles().window == window) open->host().emit(FilesDropped{paths});
    }
  });
}

void GlfwBackend::wait_events(TimePoint deadline) {
  const bool must_poll = std::any_of(windows.begin(), windows.end(), [](GlfwWindow* window) {
    return window->input().skips_moves();
  });
  {
    const HandlingEvents handling;
    native_->wait_events(must_poll ? TimePoint{} : std::min(deadline, gamepads_due_));
  }
  for (GlfwWindow* window : windows) window->input().after_events();
  if (std::exchange(monitors_changed_, false)) {
    refresh_monitors();
    host_.emit(MonitorsChanged{});
  }
  // Until the gamepads have started, nobody listens.
  if (has_keymap_ && gamepads_) {
    if (const auto layout = layout_.look(std::exchange(gained_focus_, false))) host_.emit(*layout);
  }
  if (gamepads_due_ != never && Clock::now() >= gamepads_due_) poll_gamepads();
}

void GlfwBackend::start_gamepads(const GamepadOptions& options) {
  std::string_view mappings = options.mappings;
  if (mappings.starts_with("\xEF\xBB\xBF")) mappings.remove_prefix(3);
  if (!mappings.empty()) {
    const GlfwErrors errors;
    glfwUpdateGamepadMappings(std::string{mappings}.c_str());
    if (errors.code != GLFW_NO_ERROR) {
      throw UsageError(
          fmt::format("A gamepad mapping is not in SDL's format: {}.", errors.description));
    }
  }
  gamepads_.emplace(options.dead_zone, [this](const EventData& data) { host_.emit(data); });
  glfwSetJoystickCallback([](int /*joystick*/, int /*event*/) {
    living->gamepads_due_ = {};
    glfwPostEmptyEvent();  // On Wayland this comes just before the wait.
  });
  poll_gamepads();
}

void GlfwBackend::poll_gamepads() {
  for (int gamepad = 0; gamepad < most_gamepads; ++gamepad) {
    gamepads_->update(gamepad, sample_gamepad(gamepad));
  }
  gamepads_due_ = gamepads_->any_connected() ? Clock::now() + gamepad_interval : never;
}

std::vector<const char*> GlfwBackend::vulkan_extensions() const {
  const GlfwErrors errors;
  std::uint32_t count = 0;
  const char** const names = glfwGetRequiredInstanceExtensions(&count);
  if (names == nullptr) {
    throw PlatformError(fmt::format(
        "Vulkan cannot draw to a window here ({}). Install the Vulkan loader and a driver.",
        errors.description));
  }
  return {names, names + count};
}

void GlfwBackend::write_clipboard(const std::string& text) {
  if (!native_->write_clipboard(text)) glfwSetClipboardString(nullptr, text.c_str());
}

void GlfwBackend::read_clipboard(const std::function<void(ClipboardText)>& answer,
                                 const std::stop_token& stop) {
  const HandlingEvents handling;
  if (native_->read_clipboard(answer, stop)) return;
  const GlfwErrors errors;
  if (const char* const text = glfwGetClipboardString(nullptr)) return answer({.text = text});
  if (errors.code == GLFW_FORMAT_UNAVAILABLE) return answer({});
  answer({.error = errors.description});
}

}  // namespace detail
}  // namespace mainspring
