#pragma once

#include <atomic>
#include <bit>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/dispatch/queue.hpp"
#include "mainspring/events/event.hpp"
#include "mainspring/platform/window_options.hpp"
#include "mainspring/timing/refresh_source.hpp"

namespace mainspring {

class Platform;

namespace detail {
struct WindowAccess;
struct WindowChanges;
}  // namespace detail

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

enum class WindowSystem : std::uint8_t { headless, x11, wayland, win32, cocoa };

struct NativeHandles {
  WindowSystem system = WindowSystem::headless;
  /// `Display*` or `wl_display*`.
  void* display = nullptr;
  /// X11's `Window`, `wl_surface*`, `HWND` or `NSWindow*`.
  std::uintptr_t window = 0;
};

/// A window of some `Platform`. It knows nothing of the application.
///
/// Calls are safe from any thread unless they say otherwise. Getters read a local copy and never
/// block. Setters check their values, throw `UsageError` for a bad one, and post to thread 0; of
/// several calls that thread 0 has not seen yet, the last wins. The system may refuse or adjust a
/// change, so it shows in the getters only with its event. The user may close a window at any
/// moment, so a call on a closed one is harmless: a getter gives the last value, and a setter does
/// nothing.
class Window : public std::enable_shared_from_this<Window> {
 public:
  using GlFunction = void (*)();

  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  virtual ~Window();

  [[nodiscard]] WindowId id() const noexcept { return id_; }
  [[nodiscard]] bool is_closed() const noexcept { return closed_; }

  [[nodiscard]] WindowState state() const {
    const std::lock_guard lock{state_lock_};
    return state_;
  }
  [[nodiscard]] Size size() const { return state().size; }
  [[nodiscard]] PixelSize framebuffer_size() const { return state().framebuffer; }
  /// As last set.
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool vsync() const noexcept { return vsync_; }
  /// That of its monitor, in hertz. 60 if the system does not say.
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

  // The context. It is current on at most one thread, and the calls after `make_current` belong
  // there. An `Application` makes them itself, except for `gl_function`.

  /// Throws `UsageError` if another thread has it.
  void make_current();
  void release_context();
  /// Shows what was drawn. With vsync it may wait for the display, but never for a hidden window.
  void swap_buffers();
  /// For a loader such as glad. Null if there is no such function.
  [[nodiscard]] GlFunction gl_function(const char* name) const;

 protected:
  /// The last frame that the compositor has used, counted in swaps.
  struct Shown {
    std::uint64_t swap = 0;
    TimePoint time{};
  };

  Window(Platform& platform, const WindowOptions& options);

  [[nodiscard]] const WindowOptions& options() const noexcept { return options_; }
  /// Stamps an event and hands it to the callback. Thread 0.
  void emit(EventData data);
  void set_refresh_rate(double hertz) noexcept { refresh_rate_ = hertz; }

  // What a kind of window implements. These three run on thread 0.
  virtual WindowState open() = 0;
  virtual void apply(const detail::WindowChanges& changes) = 0;
  virtual void destroy() noexcept = 0;

  // These run on the thread that has, or takes, the context.
  virtual void bind_context() = 0;
  virtual void unbind_context() noexcept = 0;
  [[nodiscard]] virtual GlFunction find_function(const char* name) const = 0;
  /// A frame is about to draw at this size.
  virtual void prepare(PixelSize /*framebuffer*/) {}
  /// Waits until the display has used the last frame. Returns false if the window is covered.
  virtual bool wait_for_display() { return true; }
  virtual void swap(bool vsync) = 0;
  /// These two stand around each stretch of GL calls: at least around each sleep and each swap.
  virtual void before_gl_calls() noexcept {}
  virtual void after_gl_calls() noexcept {}

  // These run on any thread.
  [[nodiscard]] virtual NativeHandles handles() const { return {}; }
  [[nodiscard]] virtual std::uint64_t make_vulkan_surface(void* instance) const;
  [[nodiscard]] virtual RefreshSource refresh_source() const { return RefreshSource::none; }
  [[nodiscard]] virtual Shown last_shown() const { return {}; }
  /// Whether the compositor has stopped asking for frames.
  [[nodiscard]] virtual bool is_covered() const { return false; }

 private:
  friend Platform;
  friend detail::WindowAccess;

  void require_ready(const char* call) const;
  void require_context(const char* call) const;
  [[nodiscard]] std::uint64_t vulkan_surface(void* instance) const;
  [[nodiscard]] bool can(Feature feature);
  template <class Change>
  void change(Change write);
  void apply_pending();
  void acknowledge(const Event& event);

  const WindowId id_;
  const WindowOptions options_;
  const Queue main_queue_;
  const std::uint32_t features_;
  EventCallback callback_;
  bool deferred_ = false;  // Its events reach `state_` through acknowledge(), on their delivery.

  std::atomic<bool> ready_{false};  // The system's window exists.
  std::atomic<bool> closed_{false};
  std::atomic<bool> vsync_;
  std::atomic<double> refresh_rate_{60};
  std::atomic<unsigned> context_thread_{0};
  std::atomic<std::uint32_t> warned_{0};

  // A call that uses the system's window from any thread holds it, and so does the closing.
  mutable std::mutex life_mutex_;

  mutable detail::SpinLock state_lock_;
  WindowState state_;

  mutable std::mutex changes_mutex_;  // Guards the three below.
  std::string title_;
  std::unique_ptr<detail::WindowChanges> changes_;
  bool changes_posted_ = false;
};

}  // namespace mainspring
