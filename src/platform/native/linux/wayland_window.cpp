#include <bit>
#include <condition_variable>
#include <utility>

#include "platform/native/commit_lock.hpp"
#include "platform/native/linux/systems.hpp"
#include "platform/native/linux/wayland_listener.hpp"
#include "platform/native/linux/wayland_presentation.hpp"
#include "timing/compositor_clock.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

/// Hiding a window brings no event. Its frame callbacks just stop, and after this long we say so.
constexpr Duration covered_after = 80ms;

/// Paces a window by frame callbacks of our own. A driver's wait for them has no timeout, and would
/// block for as long as the window is covered.
class WaylandWindow final : public NativeWindow, DisplayClock {
 public:
  WaylandWindow(const NativeHandles& window, const Host& host,
                std::shared_ptr<WaylandListener> listener)
      : NativeWindow(window),
        listener_(std::move(listener)),
        surface_(
            static_cast<wl_surface*>(wl_proxy_create_wrapper(std::bit_cast<void*>(window.window)))),
        redraw_(host.redraw) {
    wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(surface_), listener_->queue());
    const std::lock_guard lock{listener_->mutex()};
    presentation_.emplace(
        static_cast<wl_display*>(window.display), listener_->queue(),
        [this](const Refresh& refresh, const void* output) { on_feedback(refresh, output); });
  }

  ~WaylandWindow() override {
    const std::lock_guard lock{listener_->mutex()};
    if (callback_ != nullptr) end_callback();
    presentation_.reset();
    wl_proxy_wrapper_destroy(surface_);
  }

  DisplayClock* clock() override { return this; }

  [[nodiscard]] bool is_covered() const override {
    const std::lock_guard lock{listener_->mutex()};
    return !mapped_ ||
           (callback_ != nullptr && !withdrawn_ && Clock::now() >= asked_at_ + covered_after);
  }

  bool wait_for_display() override {
    std::unique_lock lock{listener_->mutex()};
    // No callback comes until the next commit, but frames that present nothing must not spin.
    const TimePoint limit = asked_at_ + (withdrawn_ ? 8ms : covered_after);
    return done_.wait_until(lock, limit, [this] { return callback_ == nullptr; }) || withdrawn_;
  }

  void withdraw() override {
    const std::lock_guard lock{listener_->mutex()};
    withdrawn_ = callback_ != nullptr && asked_frame_ == last_frame_;
  }

  bool take_lost_frame() override {
    const std::lock_guard lock{listener_->mutex()};
    return std::exchange(lost_frame_, false);
  }

  void present(std::uint64_t frame, FunctionRef<> hand_over) override {
    const TimePoint began = Clock::now();
    {
      const CommitLock lock;
      if (!announce(frame)) return;
      hand_over();
    }
    // Input that came during a long present should reach the next frame, which may start at once.
    if (CommitLock::is_awaited() && Clock::now() - began > 2ms)
      Signal{}.wait_until(Clock::now() + 200us);
  }

  void change(std::optional<bool> visible, FunctionRef<> by_toolkit) override {
    const CommitLock commits;
    // The toolkit's events let go of that lock, so no present may find the window half hidden.
    if (visible == false) set_mapped(false);
    by_toolkit();
    if (visible != true) return;
    set_mapped(true);
    redraw_();  // A frame that the toolkit's own event asked for may have come too soon.
  }

  // The frames of a window that is not yet shown are dropped, and no callback comes for those.
  void on_event(const EventData& event) override {
    if (!std::holds_alternative<WindowExposed>(event)) return;
    const std::lock_guard lock{listener_->mutex()};
    if (!was_shown_) give_up_callback();
  }

 private:
  [[nodiscard]] Terms terms() const override {
    const std::lock_guard lock{listener_->mutex()};
    return clock_.terms();
  }

  // Feedback carries its own time, so the listener's thread need not stay awake for it.
  std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& now) override {
    const std::lock_guard lock{listener_->mutex()};
    wl_display_dispatch_queue_pending(static_cast<wl_display*>(handles.display),
                                      listener_->queue());
    return clock_.next_refresh(last_frame, now);
  }

  /// The present commits these requests along with the picture. Returns false if the window is not
  /// mapped, when a picture would be a protocol error.
  bool announce(std::uint64_t frame) {
    static constexpr wl_callback_listener on_done{
        [](void* self, wl_callback* /*callback*/, std::uint32_t milliseconds) {
          static_cast<WaylandWindow*>(self)->on_callback(milliseconds);
        }};
    const std::lock_guard lock{listener_->mutex()};
    if (!mapped_) return false;
    last_frame_ = frame;
    if (std::exchange(withdrawn_, false) && callback_ != nullptr) end_callback();
    if (callback_ != nullptr) return true;
    callback_ = wl_surface_frame(surface_);
    wl_callback_add_listener(callback_, &on_done, this);
    presentation_->ask(surface_, frame);
    listener_->expect_callback();
    asked_at_ = Clock::now();
    asked_frame_ = frame;
    clock_.on_commit(frame, asked_at_);
    return true;
  }

  void on_callback(std::uint32_t milliseconds) {
    const TimePoint now = Clock::now();
    clock_.on_callback(asked_frame_, milliseconds, now);
    was_shown_ = true;
    end_callback();
    if (now >= asked_at_ + covered_after) redraw_();
  }

  void on_feedback(const Refresh& refresh, const void* output) {
    if (output != nullptr && std::exchange(output_, output) != output) clock_.on_other_monitor();
    clock_.on_feedback(refresh, Clock::now());
  }

  void set_mapped(bool mapped) {
    const std::lock_guard lock{listener_->mutex()};
    if (std::exchange(mapped_, mapped) == mapped) return;
    was_shown_ = false;
    give_up_callback();
  }

  void give_up_callback() {
    if (callback_ == nullptr) return;
    lost_frame_ = true;
    end_callback();
  }

  void end_callback() {
    wl_callback_destroy(std::exchange(callback_, nullptr));
    listener_->forget_callback();
    done_.notify_all();
  }

  const std::shared_ptr<WaylandListener> listener_;
  wl_surface* const surface_;  // A wrapper, whose callbacks go to the listener's queue.
  const std::function<void()> redraw_;

  // Guarded by the listener's mutex.
  std::condition_variable done_;
  wl_callback* callback_ = nullptr;
  TimePoint asked_at_{};
  std::uint64_t asked_frame_ = 0;
  std::uint64_t last_frame_ = 0;
  bool withdrawn_ = false;  // The request for the callback was not committed.
  bool was_shown_ = false;  // Since the program last hid it.
  bool mapped_ = false;
  bool lost_frame_ = false;
  CompositorClock clock_;
  std::optional<WaylandPresentation> presentation_;
  const void* output_ = nullptr;
};

}  // namespace

std::unique_ptr<NativeWindow> attach_wayland(const NativeHandles& handles,
                                             const NativeWindow::Host& host) {
  // The windows of one connection share a listener. They all open on that connection's thread 0.
  static thread_local std::pair<void*, std::weak_ptr<WaylandListener>> last;
  std::shared_ptr listener = last.first == handles.display ? last.second.lock() : nullptr;
  if (!listener)
    listener =
        std::make_shared<WaylandListener>(static_cast<wl_display*>(handles.display), host.thread_0);
  last = {handles.display, listener};
  return std::make_unique<WaylandWindow>(handles, host, listener);
}

}  // namespace mainspring::detail
