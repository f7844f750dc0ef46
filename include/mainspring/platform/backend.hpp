#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "mainspring/platform/platform.hpp"

// What a toolkit implements to carry a `Platform`. docs/architecture.md has the steps. Every call
// is on thread 0, unless it says otherwise. Values have been checked, and `PlatformError` is for a
// refusal.
namespace mainspring {

/// What a window's setters have asked for since thread 0 last looked.
struct WindowChanges {
  enum class Placement : std::uint8_t { minimized, maximized, restored };

  std::optional<std::string> title{};
  std::optional<Size> size{};
  std::optional<Position> position{};
  std::optional<SizeLimits> limits{};
  std::optional<bool> resizable{}, decorated{}, floating{}, click_through{}, visible{};
  std::optional<double> opacity{};
  std::optional<std::vector<Picture>> icon{};
  std::optional<Placement> placement{};
  std::optional<std::optional<Fullscreen>> fullscreen{};
  bool focus = false, attention = false;
  std::optional<Cursor> cursor{};
  std::optional<CursorMode> cursor_mode{};
  std::optional<Point> pointer{};
};

/// A window's GL context. Its calls come from the one thread that has it, or is taking it.
class GlContext {
 public:
  virtual ~GlContext() = default;

  /// Makes it current, in place of any other on this thread.
  virtual void bind() = 0;
  virtual void unbind() noexcept = 0;
  [[nodiscard]] virtual Window::GlFunction find_function(const char* name) const = 0;
  /// Swaps, with a swap interval of 1 or 0.
  virtual void swap(bool wait_for_vsync) = 0;
  /// Whether a swap can wait for vsync.
  [[nodiscard]] virtual bool has_vsync() const { return true; }
  /// For a framebuffer that does not follow its window by itself.
  virtual void resize(PixelSize /*framebuffer*/) {}
};

/// A toolkit's window. It opens hidden, and closes with its destructor.
class BackendWindow {
 public:
  virtual ~BackendWindow() = default;

  /// As it is on opening. Later changes go through `WindowHost::emit`.
  [[nodiscard]] virtual WindowState first_state() const = 0;
  /// It may ignore or adjust any of them, and emits an event for each that takes effect.
  virtual void apply(const WindowChanges& changes) = 0;

  /// Null for `GlApi::none`.
  [[nodiscard]] virtual GlContext* context() { return nullptr; }
  /// From these the library finds the display's clock, and tells when the window is covered.
  [[nodiscard]] virtual NativeHandles handles() const { return {}; }
  /// Takes a `VkInstance`, and gives a `VkSurfaceKHR`. Any thread.
  [[nodiscard]] virtual std::uint64_t make_vulkan_surface(void* /*instance*/) const {
    throw PlatformError("This platform has no Vulkan surfaces. Run with a display.");
  }
};

/// How a `BackendWindow` reports to the library, for as long as it lives.
class WindowHost {
 public:
  /// Stamps an event of this window, and passes it on.
  void emit(const EventData& event) const { window_->emit(event); }
  /// The monitor that it is on, or 0 if that is unknown, and its rate in hertz. A rate below 1
  /// means that the system does not say.
  void set_monitor(MonitorId monitor, double hertz) const noexcept {
    window_->monitor_ = monitor;
    window_->refresh_rate_ = hertz >= 1 && hertz <= 1e6 ? hertz : 60;
  }

 private:
  friend Window;
  explicit WindowHost(Window& window) noexcept : window_(&window) {}
  Window* window_;
};

/// How a `Backend` reports to the library, from its constructor on.
class BackendHost {
 public:
  /// Sends an event that belongs to no window: of a gamepad, or of `Category::system`.
  void emit(const EventData& event) const { Platform::send(platform_->callback_, Event{event}); }
  /// The primary one is first.
  void set_monitors(std::vector<Monitor> monitors) const;
  /// It takes a task from any thread to thread 0, while the backend lives.
  [[nodiscard]] const Queue& main_queue() const noexcept { return platform_->main_queue(); }

  // These two are for a modal loop of the system's, which `wait_events` does not return from.

  /// Serves the main queue. Call it after a `wake`, and again soon if it returns true.
  bool serve_nested() const noexcept;
  /// Whether the program is waiting for that loop to end, so that it can quit.
  [[nodiscard]] bool is_quitting() const noexcept { return platform_->quitting_; }

 private:
  friend Platform;
  explicit BackendHost(Platform& platform) noexcept : platform_(&platform) {}
  Platform* platform_;
};

/// A toolkit. It outlives its windows.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Its context shares objects with those of the other windows, and the current one stays current.
  /// Leave the position, the limits, `floating` and `fullscreen` aside: they follow through
  /// `apply`.
  [[nodiscard]] virtual std::unique_ptr<BackendWindow> open_window(const WindowOptions& options,
                                                                   WindowHost host) = 0;
  /// Emits the events that have come. If there are none, it first waits for one, for `wake` or for
  /// the deadline, which may have passed or be `never`. It may return early.
  virtual void wait_events(TimePoint deadline) = 0;
  /// Ends that wait, or else the next one. A wake-up that is lost stalls the program. Any thread.
  virtual void wake() noexcept = 0;

  /// It is asked once for each. A window gets no change that needs a missing one.
  [[nodiscard]] virtual bool supports(Feature /*feature*/) const { return false; }
  /// Whether a native dialog must run on thread 0, where it pumps our events itself.
  [[nodiscard]] virtual bool dialogs_need_thread_0() const { return true; }
  virtual void start_gamepads(const GamepadOptions& /*options*/) {}
  virtual void write_clipboard(const std::string& /*text*/) {}
  /// It may answer later, from any thread, and should give up when `stop` asks it to.
  virtual void read_clipboard(const std::function<void(ClipboardText)>& answer,
                              const std::stop_token& /*stop*/) {
    answer({.error = "This platform has no clipboard."});
  }
  /// Any thread.
  [[nodiscard]] virtual std::vector<const char*> vulkan_extensions() const {
    throw PlatformError("This platform has no Vulkan surfaces. Run with a display.");
  }
};

}  // namespace mainspring
