#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mainspring/platform/backend.hpp"
#include "timing/display_clock.hpp"

// What each window system adds to any toolkit. One folder for each operating system implements it,
// from native handles alone.
namespace mainspring::detail {

/// Its share in presenting one window, whichever backend opened that. The base class adds nothing.
class NativeWindow {
 public:
  struct Host {
    std::shared_ptr<Wakeup> thread_0;
    /// Asks for a new picture. Any thread, while the `NativeWindow` lives.
    std::function<void()> redraw;
  };
  [[nodiscard]] static std::unique_ptr<NativeWindow> attach(const NativeHandles& handles,
                                                            const Host& host);

  explicit NativeWindow(const NativeHandles& window) : handles(window) {}
  virtual ~NativeWindow() = default;

  const NativeHandles handles;

  // For any thread.
  /// Null unless the system tells when each frame was shown. With one, `wait_for_display` takes the
  /// place of vsync.
  [[nodiscard]] virtual DisplayClock* clock() { return nullptr; }
  /// For a system with no such clock. The best comes first.
  [[nodiscard]] virtual std::vector<Vblanks*> vblanks() { return {}; }
  [[nodiscard]] virtual bool is_covered() const { return false; }

  // For the thread that draws.
  /// Waits until the display has used the last frame. Returns false if the window is covered.
  virtual bool wait_for_display() { return true; }
  /// Whether the system has dropped a frame without a word, since the last call.
  [[nodiscard]] virtual bool take_lost_frame() { return false; }
  /// It leaves `hand_over` out if the window cannot take a frame.
  virtual void present(std::uint64_t /*frame*/, FunctionRef<> hand_over) { hand_over(); }
  /// The last `hand_over` turned out to have no frame.
  virtual void withdraw() {}
  /// These two stand around each stretch of GL calls. None includes a sleep.
  virtual void before_gl_calls() noexcept {}
  virtual void after_gl_calls() noexcept {}

  // For thread 0.
  /// Has the toolkit change the window, which may show or hide it.
  virtual void change(std::optional<bool> /*visible*/, FunctionRef<> by_toolkit) { by_toolkit(); }
  virtual void on_event(const EventData& /*event*/) {}
};

/// What a toolkit may lack on a system: a wake-up that reaches a modal loop, a clipboard that
/// cannot hang, a way through a lost connection. A backend that wants them holds one. Thread 0,
/// unless a call says otherwise.
class NativeSystem {
 public:
  struct Toolkit {
    BackendHost host;
    void* display;
    /// As a `Backend`'s.
    void (*wait_events)(TimePoint deadline);
    void (*wake)();
    /// Passes on a drop that the toolkit did not read. Any thread.
    std::function<void(std::uintptr_t window, Paths paths)> dropped;
    /// How many drops the toolkit has begun to read itself.
    unsigned (*own_drops)();
  };
  [[nodiscard]] static std::unique_ptr<NativeSystem> create(WindowSystem system,
                                                            const Toolkit& toolkit);

  explicit NativeSystem(Toolkit toolkit) : toolkit_(std::move(toolkit)) {}
  virtual ~NativeSystem() = default;

  // These take the place of the toolkit's own. The last two return false to leave it to that.
  virtual void wait_events(TimePoint deadline) = 0;
  virtual void wake() noexcept { toolkit_.wake(); }
  virtual bool write_clipboard(const std::string& /*text*/) { return false; }
  virtual bool read_clipboard(const std::function<void(ClipboardText)>& /*answer*/,
                              const std::stop_token& /*stop*/) {
    return false;
  }

 protected:
  const Toolkit toolkit_;
};

}  // namespace mainspring::detail
