#include <array>
#include <bit>
#include <condition_variable>
#include <utility>

#include "platform/native/linux/systems.hpp"
#include "platform/native/linux/wayland_listener.hpp"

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
        uncovered_(host.uncovered) {
    wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(surface_), listener_->queue());
  }

  ~WaylandWindow() override {
    const std::lock_guard lock{listener_->mutex()};
    if (callback_ != nullptr) end_callback();
    wl_proxy_wrapper_destroy(surface_);
  }

  DisplayClock* clock() override { return this; }

  [[nodiscard]] bool is_covered() const override {
    const std::lock_guard lock{listener_->mutex()};
    return callback_ != nullptr && Clock::now() >= asked_at_ + covered_after;
  }

  bool wait_for_display() override {
    std::unique_lock lock{listener_->mutex()};
    return done_.wait_until(lock, asked_at_ + covered_after,
                            [this] { return callback_ == nullptr; });
  }

  void present(std::uint64_t frame, FunctionRef<> hand_over) override {
    const std::lock_guard lock{surface_mutex_};
    ask_for_callback(frame);
    hand_over();
  }

  void hide(FunctionRef<> by_toolkit) override {
    const std::lock_guard lock{surface_mutex_};
    by_toolkit();
    const std::lock_guard callback_lock{listener_->mutex()};
    was_shown_ = false;
    if (callback_ != nullptr) end_callback();
  }

  // The frames of a window that is not yet shown are dropped, and no callback comes for those.
  void on_exposed() override {
    const std::lock_guard lock{listener_->mutex()};
    if (callback_ != nullptr && !was_shown_) end_callback();
  }

 private:
  std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& /*now*/) override {
    const std::lock_guard lock{listener_->mutex()};
    for (std::optional<Refresh>& refresh : news_) {
      if (refresh && refresh->frame <= last_frame) return std::exchange(refresh, std::nullopt);
    }
    return std::nullopt;
  }

  // The present commits this request along with the picture.
  void ask_for_callback(std::uint64_t frame) {
    static constexpr wl_callback_listener on_done{
        [](void* self, wl_callback* /*callback*/, std::uint32_t milliseconds) {
          static_cast<WaylandWindow*>(self)->on_shown(milliseconds);
        }};
    const std::lock_guard lock{listener_->mutex()};
    if (callback_ != nullptr) return;
    callback_ = wl_surface_frame(surface_);
    wl_callback_add_listener(callback_, &on_done, this);
    listener_->expect_callback();
    asked_at_ = Clock::now();
    asked_frame_ = frame;
  }

  void on_shown(std::uint32_t milliseconds) {
    // Our own stamp is finer than the compositor's, but late if this thread had to wait for a
    // core. Its clock has no stated zero, so the least difference yet stands for no delay.
    const TimePoint now = Clock::now();
    const Duration offset = now.time_since_epoch() - std::chrono::milliseconds{milliseconds};
    const bool same_clock = std::chrono::abs(offset - least_offset_) < covered_after;
    least_offset_ = same_clock ? std::min(offset, least_offset_ + 5us) : offset;
    const Duration delay = std::max<Duration>(offset - least_offset_ - 1ms, 0ms);
    news_ = {news_[1], Refresh{.time = now - delay, .frame = asked_frame_}};
    was_shown_ = true;
    end_callback();
    if (now >= asked_at_ + covered_after) uncovered_();
  }

  void end_callback() {
    wl_callback_destroy(std::exchange(callback_, nullptr));
    listener_->forget_callback();
    done_.notify_all();
  }

  const std::shared_ptr<WaylandListener> listener_;
  wl_surface* const surface_;  // A wrapper, whose callbacks go to the listener's queue.
  const std::function<void()> uncovered_;
  std::mutex surface_mutex_;  // A picture that reached it after it was hidden would be an error.

  // Guarded by the listener's mutex.
  std::condition_variable done_;
  wl_callback* callback_ = nullptr;
  TimePoint asked_at_{};
  std::uint64_t asked_frame_ = 0;
  bool was_shown_ = false;  // Since the program last hid it.
  std::array<std::optional<Refresh>, 2>
      news_;  // A frame may be shown before the pacer has asked about the last.
  Duration least_offset_{};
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
