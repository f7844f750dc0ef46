#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <thread>

#include "app/clipboard_requests.hpp"
#include "app/drain.hpp"
#include "app/frame_loop.hpp"
#include "app/layer_stack.hpp"
#include "app/watchdog.hpp"
#include "app/window_set.hpp"
#include "mainspring/platform/quit_signals.hpp"

namespace mainspring::detail {

/// The inside of an `Application`: its parts, the threads that play its three roles, and the order
/// of start and shutdown. Thread 0 plays every role before `run` and after it.
class Runtime {
 public:
  Runtime(Application& owner, Options wanted);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  int run();

  /// The three parts of `run`, for a test driver. `turn` does what is due on thread 0, and returns
  /// when it next has something to do, or nothing once it is time to `finish`.
  void start();
  std::optional<TimePoint> turn();
  int finish();
  /// Whether no pinned queue has a task.
  [[nodiscard]] bool is_idle();

  /// For the application's destructor, whether or not it ran.
  void abandon() noexcept;

  std::shared_ptr<Window> open_window(const WindowOptions& wanted);

  // In the order of construction. Each may use those before it.
  Application& app;
  const Options options;
  const std::unique_ptr<Platform> platform;
  const std::shared_ptr<Control> control;
  const QuitSignals signals;
  PinnedQueue frame_queue;
  FrameLedger ledger;
  ClipboardRequests clipboard;
  WindowSet windows;
  GlRole gl;
  LayerStack layers;
  TimeControl time;
  FrameLoop loop;

 private:
  enum Role : unsigned { main_role = 1, frame_role = 2, gl_role = 4 };

  std::shared_ptr<Window> open_now(const WindowOptions& wanted);
  [[nodiscard]] Point read_late_pointer(std::uint64_t frame, WindowId window);
  [[nodiscard]] std::array<PinnedQueue*, 6> pinned_queues();
  void hand_over(unsigned roles, const char* name, std::thread& thread);
  void play(unsigned roles);
  TimePoint serve(unsigned roles);
  void take(unsigned roles);
  void leave(unsigned roles);
  TimePoint serve_frame_role();
  TimePoint wind_down();
  void close_queues();

  bool started_ = false;
  unsigned own_roles_ = main_role | frame_role | gl_role;  // Thread 0's.
  std::atomic<unsigned> returned_roles_{0};
  // For the frame role, after its last frame.
  std::function<bool()> last_draws_are_done_;
  bool detached_ = false;
  Drain drain_;
  std::optional<FailureSink> failures_;

  Watchdog watchdog_;
  std::thread frame_thread_;
  std::thread gl_thread_;
};

}  // namespace mainspring::detail
