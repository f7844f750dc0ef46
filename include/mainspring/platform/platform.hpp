#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "mainspring/dispatch/pinned_queue.hpp"
#include "mainspring/platform/window.hpp"

namespace mainspring {

namespace detail {
class DialogThread;
struct PlatformAccess;
}  // namespace detail

struct GamepadOptions {
  /// The part of a stick's or trigger's travel that reads as 0, from 0 to 0.9.
  double dead_zone = 0.15;
  /// Lines in the format of SDL's `gamecontrollerdb.txt`, beyond those that GLFW knows.
  std::string mappings{};
};

/// The clipboard's text, or why it could not be read. An empty clipboard gives empty text.
struct ClipboardText {
  std::string text{};
  std::optional<std::string> error{};
};

/// A window system, and the loop of thread 0, which is the thread that made it. Calls are safe
/// from any thread unless they say otherwise. It must be destroyed on thread 0, after other
/// threads have released its windows' contexts, and then closes those windows.
class Platform {
 public:
  /// The desktop, through GLFW. Throws `PlatformError` if there is no display, and `UsageError`
  /// off the process's main thread or while another is alive.
  [[nodiscard]] static std::unique_ptr<Platform> desktop();
  /// Needs no display, and works on any thread. Its windows draw off screen, through EGL.
  [[nodiscard]] static std::unique_ptr<Platform> headless();

  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform();

  /// Served on thread 0, also while the system holds that thread in a loop of its own.
  [[nodiscard]] const Queue& main_queue() const noexcept { return main_.queue(); }
  /// For a native dialog, which blocks. On X11 and Wayland it has a thread of its own. Elsewhere it
  /// is served at the top of thread 0's loop, where the system wants its dialogs.
  [[nodiscard]] const Queue& dialog_queue() const noexcept { return dialogs_.queue(); }

  /// Serves its queues, then waits for an event, a task, `wake` or the deadline. Thread 0.
  void run_once(TimePoint deadline = never);
  void wake() const noexcept { wakeup_->notify(); }

  /// Opens a hidden window, which shares GL objects with the others. At the top of thread 0 it is
  /// ready on return, or the failure is thrown. Elsewhere that follows once thread 0 is there, and
  /// `WindowOpened` tells. Throws `UsageError` for a bad option.
  [[nodiscard]] std::shared_ptr<Window> open_window(const WindowOptions& options,
                                                    EventCallback callback);
  /// Throws `UsageError` if another thread has its context.
  void close_window(Window& window);

  /// Starts the events that belong to no window: of gamepads and monitors. Thread 0.
  void listen(EventCallback callback, const GamepadOptions& gamepads = {});

  /// The primary one is first.
  [[nodiscard]] std::vector<Monitor> monitors() const;
  /// What a Vulkan instance must enable. Throws `PlatformError` if there is no Vulkan here.
  [[nodiscard]] virtual std::vector<const char*> vulkan_extensions() const;

  /// Throws `UsageError` unless `text` is UTF-8 with no NUL.
  void set_clipboard(std::string text);
  /// Calls `answer` on some thread, unless the platform shuts down first. `stop` cuts it short.
  void read_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop = {});

 protected:
  static constexpr std::uint32_t bit(Feature feature) {
    return std::uint32_t{1} << static_cast<unsigned>(feature);
  }

  /// Thread 0 sleeps on `wakeup`.
  explicit Platform(std::shared_ptr<Wakeup> wakeup);

  /// A derived destructor calls it first. It drops the queued tasks and closes the windows.
  void shut_down() noexcept;
  /// For a system whose dialogs do not need thread 0, and do not pump its events.
  void give_dialogs_a_thread() noexcept { dialogs_get_a_thread_ = true; }
  void lack(std::initializer_list<Feature> features) noexcept;
  void set_monitors(std::vector<Monitor> monitors);
  /// Sends an event that belongs to no window.
  void emit(EventData data);
  [[nodiscard]] const std::vector<std::shared_ptr<Window>>& windows() const { return windows_; }

  /// For the system's own loops: serves the main queue, unless one of its tasks is the caller.
  /// Returns whether it should be called again.
  bool serve_nested() noexcept;
  /// Whether the program waits for thread 0 to come back to the top of its loop, to quit.
  [[nodiscard]] bool is_quitting() const noexcept { return quitting_; }

  /// Any thread. It only makes the object; `Window::open` follows on thread 0.
  [[nodiscard]] virtual std::shared_ptr<Window> make_window(const WindowOptions& options) = 0;
  // These run on thread 0.
  virtual void start_gamepads(const GamepadOptions& /*options*/) {}
  virtual void write_clipboard(const std::string& text) = 0;
  virtual void fetch_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop) = 0;

 private:
  friend Window;
  friend detail::PlatformAccess;

  static void send(const EventCallback& callback, Event event) noexcept;
  [[nodiscard]] bool at_top() const noexcept;
  void require_thread_0(const char* call) const;
  std::shared_ptr<Window> open_window(const WindowOptions& options, EventCallback callback,
                                      bool deferred, bool at_once);
  void finish_opening(const std::shared_ptr<Window>& window, bool announce);
  void destroy(Window& window) noexcept;

  const std::shared_ptr<Wakeup> wakeup_;
  PinnedQueue main_;
  PinnedQueue openings_;  // Windows open and close only at the top of the loop.
  PinnedQueue dialogs_;
  std::uint32_t features_ = ~std::uint32_t{0};
  std::atomic<WindowId> last_window_id_{no_window};
  std::atomic<bool> quitting_{false};

  // Only for thread 0.
  bool waiting_ = false;
  bool dialogs_get_a_thread_ = false;
  std::unique_ptr<detail::DialogThread> dialog_thread_;  // From the first dialog on.
  EventCallback callback_;
  std::vector<std::shared_ptr<Window>> windows_;

  mutable std::mutex monitors_mutex_;
  std::vector<Monitor> monitors_;
};

}  // namespace mainspring
