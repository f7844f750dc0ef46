#include "platform/glfw/glfw_platform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "platform/glfw/glfw_window.hpp"

namespace mainspring {
namespace {

constexpr Duration gamepad_interval = std::chrono::milliseconds{4};

// GLFW's monitor and joystick callbacks carry no pointer. Only thread 0 touches these.
constinit bool glfw_is_running = false;
constinit detail::GlfwPlatform* living = nullptr;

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
  return std::make_unique<detail::GlfwPlatform>(std::make_shared<detail::EventWait>());
}

namespace detail {

GlfwPlatform::Library::Library() {
  glfwSetErrorCallback(GlfwErrors::on_error);
  NativeSystem::before_init();
  const GlfwErrors errors;
  if (glfwInit() != GLFW_TRUE) {
    throw PlatformError(fmt::format("There is no display to open a window on ({}). {}",
                                    errors.description, NativeSystem::no_display_advice()));
  }
  glfw_is_running = true;
}

GlfwPlatform::Library::~Library() {
  glfwTerminate();
  glfw_is_running = false;
}

GlfwPlatform::GlfwPlatform(const std::shared_ptr<EventWait>& wait)
    : Platform(wait),
      wait_(wait),
      system_(NativeSystem::create({.serve = [this] { return serve_nested(); },
                                    .is_quitting = [this] { return is_quitting(); }})) {
  for (const Feature feature : system_->missing_features()) lack({feature});
#if !MAINSPRING_GLFW_3_4
  lack({Feature::confined_cursor, Feature::more_cursor_shapes, Feature::click_through});
#endif
  if (!system_->dialogs_need_thread_0()) give_dialogs_a_thread();
  refresh_monitors();
  living = this;
  glfwSetMonitorCallback([](GLFWmonitor* monitor, int event) {
    if (event == GLFW_DISCONNECTED) living->monitors_.forget(monitor);
    living->monitors_changed_ = true;
  });
  wait_->connect(*system_, *this);
}

GlfwPlatform::~GlfwPlatform() {
  shut_down();
  wait_->disconnect();
  glfwSetMonitorCallback(nullptr);
  if (gamepads_) glfwSetJoystickCallback(nullptr);
  living = nullptr;
}

std::shared_ptr<Window> GlfwPlatform::make_window(const WindowOptions& options) {
  return std::make_shared<GlfwWindow>(*this, options);
}

GLFWwindow* GlfwPlatform::shared_context() {
  if (system_->needs_root_context()) {
    if (root_ == nullptr) root_ = glfwCreateWindow(1, 1, "", nullptr, nullptr);
    return root_;
  }
  for (const auto& window : windows()) {
    if (WindowAccess::has_context(*window)) return static_cast<GlfwWindow&>(*window).handle();
  }
  return nullptr;
}

void GlfwPlatform::refresh_monitors() {
  set_monitors(monitors_.read());
  for (const auto& window : windows()) static_cast<GlfwWindow&>(*window).follow_monitor();
}

TimePoint GlfwPlatform::next_poll() {
  for (const auto& window : windows()) {
    if (static_cast<GlfwWindow&>(*window).input().skips_moves()) return {};
  }
  return gamepads_due_;
}

void GlfwPlatform::after_events() {
  system_->after_events();
  for (const auto& window : windows()) static_cast<GlfwWindow&>(*window).input().after_events();
  if (std::exchange(monitors_changed_, false)) {
    refresh_monitors();
    emit(MonitorsChanged{});
  }
  if (gamepads_due_ != never && Clock::now() >= gamepads_due_) poll_gamepads();
}

void GlfwPlatform::start_gamepads(const GamepadOptions& options) {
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
  gamepads_.emplace(options.dead_zone, [this](EventData data) { emit(data); });
  glfwSetJoystickCallback([](int /*joystick*/, int /*event*/) { living->gamepads_due_ = {}; });
  poll_gamepads();
}

void GlfwPlatform::poll_gamepads() {
  for (int gamepad = 0; gamepad < most_gamepads; ++gamepad) {
    gamepads_->update(gamepad, sample_gamepad(gamepad));
  }
  gamepads_due_ = gamepads_->any_connected() ? Clock::now() + gamepad_interval : never;
}

std::vector<const char*> GlfwPlatform::vulkan_extensions() const {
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

void GlfwPlatform::write_clipboard(const std::string& text) { system_->write_clipboard(text); }

void GlfwPlatform::fetch_clipboard(std::function<void(ClipboardText)> answer,
                                   std::stop_token stop) {
  system_->fetch_clipboard(answer, stop);
}

void NativeSystem::wait_events(TimePoint deadline) {
  if (deadline == never) return glfwWaitEvents();
  const Duration left = deadline - Clock::now();
  if (left > Duration::zero()) return glfwWaitEventsTimeout(to_seconds(left));
  glfwPollEvents();
}

void NativeSystem::write_clipboard(const std::string& text) {
  glfwSetClipboardString(nullptr, text.c_str());
}

void NativeSystem::fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                                   const std::stop_token& /*stop*/) {
  const GlfwErrors errors;
  if (const char* const text = glfwGetClipboardString(nullptr)) return answer({.text = text});
  if (errors.code == GLFW_FORMAT_UNAVAILABLE) return answer({});
  answer({.error = errors.description});
}

}  // namespace detail
}  // namespace mainspring
