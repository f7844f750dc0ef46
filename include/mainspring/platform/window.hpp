#pragma once

#include <atomic>
#include <bit>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/dispatch/queue.hpp"
#include "mainspring/events/event.hpp"
#include "mainspring/platform/presenter.hpp"
#include "mainspring/platform/window_options.hpp"

namespace mainspring {

class Backend;
class BackendWindow;
class Platform;
class Wakeup;
struct WindowChanges;
class WindowHost;

/// It is called on thread 0, so it should do no more than pass the event on.
using EventCallback = std::function<void(Event)>;

/// What a window's events have said so far.
struct WindowState {
  Size size{};
  PixelSize framebuffer{};
  double scale = 1;
  /// Empty where the system does not tell, as on Wayland.
  std::optional<Position> position{};
  bool focused = false, minimized = false, maximized = false, fullscreen = false;

  void apply(const Event& event);
  friend bool operator==(const WindowState&, const WindowState&) = default;
};

MAINSPRING_NAMED_ENUM(WindowSystem, std::uint8_t, headless, x11, wayland, win32, cocoa)

struct NativeHandles {
  WindowSystem system = WindowSystem::headless;
  /// `Display*` or `wl_display*`.
  void* display = nullptr;
  /// X11's `Window`, `wl_surface*`, `HWND` or `NSWindow*`.
  std::uintptr_t window = 0;
};

namespace detail {
class Surface;

/// The copy of a window's state that its getters read. Any thread.
class WindowMirror {
 public:
  [[nodiscard]] WindowState read() const {
    const std::lock_guard lock{lock_};
    return state_;
  }
  void write(const WindowState& state) {
    const std::lock_guard lock{lock_};
    state_ = state;
  }
  void apply(const Event& event) {
    if (!event.in(Category::window)) return;
    const std::lock_guard lock{lock_};
    state_.apply(event);
  }

  std::atomic<bool> ready{false};   ///< The system's window exists.
  std::atomic<bool> closed{false};  ///< For the program. Draws that are under way may still use it.

 private:
  mutable SpinLock lock_;
  WindowState state_;
};
}  // namespace detail

/// A window of some `Platform`. It knows nothing of the application.
///
/// Calls are safe from any thread unless they say otherwise. Getters read a local copy and never
/// block. Setters check their values, throw `UsageError` for a bad one, and post to thread 0; of
/// several calls that thread 0 has not seen yet, the last wins. The system may refuse or adjust a
/// change, so it shows in the getters only with its event. The user may close a window at any
/// moment, so a call on a closed one is harmless: a getter gives the last value, and a setter does
/// nothing.
class Window final : public std::enable_shared_from_this<Window> {
 public:
  using GlFunction = void (*)();

  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] WindowId id() const noexcept { return id_; }
  [[nodiscard]] bool is_closed() const noexcept { return mirror_.closed; }

  [[nodiscard]] WindowState state() const { return mirror_.read(); }
  [[nodiscard]] Size size() const { return state().size; }
  [[nodiscard]] PixelSize framebuffer_size() const { return state().framebuffer; }
  /// As last set.
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool vsync() const noexcept { return vsync_; }
  /// That of its monitor, in hertz, as the system reported it when the window came there: often a
  /// whole number, and 60 if it does not say. `FrameStatistics::refresh_period` is exact and
  /// current.
  [[nodiscard]] double refresh_rate() const noexcept { return refresh_rate_; }
  [[nodiscard]] bool supports(Feature feature) const noexcept;

  void set_title(std::string title);
  void set_size(Size size);
  void set_position(Position position);
  void set_limits(const SizeLimits& limits);
  void set_resizable(bool resizable);
  void set_decorated(bool decorated);
  void set_floating(bool floating);
  /// Of the whole window, from 0 to 1.
  void set_opacity(double opacity);
  /// Lets the pointer act on what is behind an undecorated window.
  void set_click_through(bool through);
  /// One picture in several sizes, each at most 1,024 pixels a side. None restores the default.
  void set_icon(std::vector<Picture> sizes);
  void set_vsync(bool vsync) noexcept { vsync_ = vsync; }

  /// An `Application` shows its windows itself.
  void set_visible(bool visible);
  void minimize();
  void maximize();
  /// Undoes `minimize` or `maximize`.
  void restore();
  /// With nothing, it goes back to the place and size that it had.
  void set_fullscreen(std::optional<Fullscreen> fullscreen);
  void request_focus();
  void request_attention();

  /// An image may be up to 1,024 pixels a side.
  void set_cursor(Cursor cursor);
  void set_cursor_mode(CursorMode mode);
  void warp_pointer(Point to);

  /// Applies what the setters have asked for, without waiting for the main queue. Thread 0.
  void apply_changes();

  /// Sends `event` to the callback, from thread 0, as if the system had. It is how a headless
  /// window gets input.
  void inject(EventData event);

  // These throw `UsageError` until a window that was opened in mid-run is ready.

  /// The handles are null once it has closed.
  [[nodiscard]] NativeHandles native_handles() const;
  /// Takes a `VkInstance` and gives a `VkSurfaceKHR`, for a window with `GlApi::none`. Destroy it
  /// before the window closes. It is null if that has happened. Throws `PlatformError` if Vulkan
  /// refuses.
  template <class Surface = std::uint64_t>
  [[nodiscard]] Surface create_vulkan_surface(void* instance) const {
    return std::bit_cast<Surface>(vulkan_surface(instance));
  }

  /// Gives a window with `GlApi::none` its one presenter. Thread 0 destroys that, with what its
  /// functions hold, before the window closes.
  void set_presenter(Presenter presenter);

  // The context. It is current on at most one thread, and the calls after `make_current` belong
  // there. An `Application` makes them itself, except for `gl_function`. They throw `UsageError`
  // once the window has closed. A window with a presenter takes the two for frames from any one
  // thread.

  /// Throws `UsageError` if another thread has it.
  void make_current();
  void release_context();
  /// For a hand-made loop: sleeps until its next frame should start, as an application's would.
  /// Returns when that frame is expected on screen.
  TimePoint wait_for_frame();
  /// Shows what was drawn. With vsync it may wait for the display, but never for a hidden window.
  void swap_buffers();
  /// For a loader such as glad. Null if there is no such function.
  [[nodiscard]] GlFunction gl_function(const char* name) const;

  // For the library's own loop.
  [[nodiscard]] detail::WindowMirror& mirror() noexcept { return mirror_; }
  [[nodiscard]] detail::Surface& surface() const noexcept { return *surface_; }
  [[nodiscard]] MonitorId monitor() const noexcept { return monitor_; }

 private:
  friend Platform;
  friend WindowHost;

  Window(Platform& platform, const WindowOptions& options, EventCallback callback,
         bool mirrors_events);
  // These three run on thread 0.
  void open(Backend& backend, const std::shared_ptr<Wakeup>& thread_0, bool announce);
  void destroy() noexcept;
  void emit(const EventData& data);

  void require_ready(const char* call) const;
  void require_own_loop(const char* call) const;
  void require_context(const char* call) const;
  [[nodiscard]] std::uint64_t vulkan_surface(void* instance) const;
  [[nodiscard]] bool can(Feature feature);
  template <class Change>
  void change(Change write);

  const WindowId id_;
  const WindowOptions options_;
  const Queue main_queue_;
  const std::uint32_t features_;
  const bool mirrors_events_;  // If not, an application's loop does, as it delivers each.
  EventCallback callback_;
  detail::WindowMirror mirror_;
  const std::unique_ptr<detail::Surface> surface_;

  std::atomic<bool> vsync_;
  std::atomic<double> refresh_rate_{60};
  std::atomic<MonitorId> monitor_{0};
  std::atomic<std::uint32_t> warned_{0};

  mutable std::mutex backend_mutex_;  // Other threads hold it to use `backend_`.
  std::unique_ptr<BackendWindow> backend_;

  mutable std::mutex changes_mutex_;  // Guards the three below.
  std::string title_;
  std::unique_ptr<WindowChanges> changes_;
  bool changes_posted_ = false;
};

}  // namespace mainspring
