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

class BackendHost;

namespace detail {
class DialogThread;

/// An application's windows differ from others: their getters follow the events that its loop has
/// delivered. Those of its constructor open at once, and later ones are shown as they open.
enum class Opening : std::uint8_t { plain, before_run, in_run };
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
class Platform final {
 public:
  /// The desktop, through GLFW. Throws `PlatformError` if there is no display, and `UsageError`
  /// off the process's main thread or while another is alive.
  [[nodiscard]] static std::unique_ptr<Platform> desktop();
  /// Needs no display, and works on any thread. Its windows draw off screen, through EGL.
  [[nodiscard]] static std::unique_ptr<Platform> headless();

  /// A platform on a `Backend` of your own, which is constructed from a `BackendHost` and `args`.
  template <class B, class... Args>
  [[nodiscard]] static std::unique_ptr<Platform> make(Args&&... args) {
    return std::unique_ptr<Platform>{new Platform{[&](const BackendHost& host) {
      return std::make_unique<B>(host, std::forward<Args>(args)...);
    }}};
  }

  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  ~Platform();

  /// Served on thread 0, also while the system holds that thread in a loop of its own.
  [[nodiscard]] const Queue& main_queue() const noexcept { return main_.queue(); }
  /// For a native dialog, which blocks. On X11 and Wayland it has a thread of its own. Elsewhere it
  /// is served at the top of thread 0's loop, where the system wants its dialogs.
  [[nodiscard]] const Queue& dialog_queue() const noexcept { return dialogs_.queue(); }

  /// One turn of thread 0's loop: serves the main queue, and then waits, unless tasks remain.
  void run_once(TimePoint deadline = never);
  /// The second half of that: opens and closes windows and runs dialogs, or else sleeps until an
  /// event, a task, `wake` or the deadline. Thread 0.
  void wait(TimePoint deadline);
  /// Passes on the events that have come, at once and with no task. Thread 0, also inside a task.
  void poll();
  void wake() const noexcept { wakeup_->notify(); }
  /// What thread 0 sleeps on, for pinned queues of your own on that thread.
  [[nodiscard]] const std::shared_ptr<Wakeup>& wakeup() const noexcept { return wakeup_; }

  /// Opens a hidden window, which shares GL objects with the others. At the top of thread 0 it is
  /// ready on return, or the failure is thrown. Elsewhere that follows once thread 0 is there, and
  /// `WindowOpened` tells. Throws `UsageError` for a bad option.
  [[nodiscard]] std::shared_ptr<Window> open_window(const WindowOptions& options,
                                                    EventCallback callback,
                                                    detail::Opening opening = {});
  /// Throws `UsageError` if another thread has its context.
  void close_window(Window& window);

  /// Starts the events that belong to no window: of gamepads and monitors. Thread 0.
  void listen(EventCallback callback, const GamepadOptions& gamepads = {});

  /// The primary one is first.
  [[nodiscard]] std::vector<Monitor> monitors() const;
  /// What a Vulkan instance must enable. Throws `PlatformError` if there is no Vulkan here.
  [[nodiscard]] std::vector<const char*> vulkan_extensions() const;

  /// Throws `UsageError` unless `text` is UTF-8 with no NUL.
  void set_clipboard(std::string text);
  /// Calls `answer` on some thread, unless the platform shuts down first. `stop` cuts it short.
  void read_clipboard(std::function<void(ClipboardText)> answer, std::stop_token stop = {});

  // For a loop that serves the main queue itself, and shuts down in steps.

  struct Queues {
    PinnedQueue& main;
    PinnedQueue& windows;  ///< They open and close here, at the top of the loop.
    PinnedQueue& dialogs;
  };
  [[nodiscard]] Queues queues() noexcept { return {main_, openings_, dialogs_}; }
  /// Asks thread 0 to leave any modal loop of the system's.
  void leave_modal_loops() noexcept;
  /// Waits for the dialogs' thread, if they have one. Thread 0 serves them from then on. Thread 0.
  void recall_dialogs();

 private:
  friend Window;
  friend BackendHost;

  explicit Platform(
      const std::function<std::unique_ptr<Backend>(const BackendHost&)>& make_backend);

  static void send(const EventCallback& callback, Event event) noexcept;
  [[nodiscard]] bool at_top() const noexcept;
  void require_thread_0(const char* call) const;
  bool serve_at_top();
  void finish_opening(const std::shared_ptr<Window>& window, bool announce);
  void destroy(Window& window) noexcept;

  const std::shared_ptr<Wakeup> wakeup_;
  PinnedQueue main_;
  PinnedQueue openings_;
  PinnedQueue dialogs_;
  std::uint32_t features_ = 0;  // A bit for each.
  std::atomic<WindowId> last_window_id_{no_window};
  std::atomic<bool> quitting_{false};

  mutable std::mutex monitors_mutex_;
  std::vector<Monitor> monitors_;

  // Only for thread 0.
  bool waiting_ = false;
  bool dialogs_get_a_thread_ = false;
  std::unique_ptr<detail::DialogThread> dialog_thread_;  // From the first dialog on.
  EventCallback callback_;
  std::vector<std::shared_ptr<Window>> windows_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace mainspring
