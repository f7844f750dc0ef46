#include <condition_variable>
#include <utility>

#include "platform/linux/systems.hpp"
#include "platform/linux/wayland_data.hpp"
#include "platform/linux/wayland_drop_guard.hpp"
#include "platform/linux/wayland_listener.hpp"

// Weak, so that we also link with a GLFW that was built without Wayland.
extern "C" {
[[gnu::weak]] wl_display* glfwGetWaylandDisplay();
[[gnu::weak]] wl_surface* glfwGetWaylandWindow(GLFWwindow* window);
}

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

/// Hiding a window brings no event. Its frame callbacks just stop, and after this long we say so.
constexpr Duration patience = 80ms;

class WaylandWindow final : public NativeWindow {
 public:
  WaylandWindow(WaylandListener& listener, WaylandData& data, GLFWwindow* window,
                bool frame_callbacks, NativeSystem::Inject inject)
      : listener_(listener),
        data_(data),
        surface_(glfwGetWaylandWindow(window)),
        wrapper_(static_cast<wl_surface*>(wl_proxy_create_wrapper(surface_))),
        frame_callbacks_(frame_callbacks),
        inject_(std::move(inject)) {
    data_.windows.emplace(surface_, inject_);
    wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(wrapper_), listener_.queue());
  }

  ~WaylandWindow() override {
    data_.windows.erase(surface_);
    const std::lock_guard lock{listener_.mutex()};
    if (callback_ != nullptr) end_callback();
    wl_proxy_wrapper_destroy(wrapper_);
  }

  [[nodiscard]] NativeHandles handles() const override {
    return {WindowSystem::wayland, display_, reinterpret_cast<std::uintptr_t>(surface_)};
  }

  [[nodiscard]] RefreshSource find_refresh_source() const override {
    return frame_callbacks_ ? RefreshSource::frame_callbacks : RefreshSource::swap_returns;
  }

  bool wait_for_display() override {
    std::unique_lock lock{listener_.mutex()};
    return done_.wait_until(lock, asked_at_ + patience, [this] { return callback_ == nullptr; });
  }

  void swap(GLFWwindow* window) override {
    const std::lock_guard lock{surface_mutex_};
    // Mesa 22's software swap overruns its buffer if the window has shrunk and nothing was drawn.
    // Clearing no buffer makes it take the new size first.
    if (clear_ == nullptr)
      clear_ = reinterpret_cast<void (*)(unsigned)>(glfwGetProcAddress("glClear"));
    clear_(0);
    ask_for_callback();
    glfwSwapBuffers(window);
  }

  void hide(GLFWwindow* window) override {
    const std::lock_guard lock{surface_mutex_};
    glfwHideWindow(window);
    const std::lock_guard callback_lock{listener_.mutex()};
    was_shown_ = false;
    if (callback_ != nullptr) end_callback();
  }

  // GLFW drops the swaps of a window that is not yet shown, and no callback comes for those.
  void on_exposed() override {
    const std::lock_guard lock{listener_.mutex()};
    if (callback_ == nullptr || was_shown_) return;
    end_callback();
    done_.notify_all();
  }

  [[nodiscard]] WindowAccess::Shown last_shown() const override {
    const std::lock_guard lock{listener_.mutex()};
    return shown_;
  }

  [[nodiscard]] bool is_covered() const override {
    const std::lock_guard lock{listener_.mutex()};
    return callback_ != nullptr && Clock::now() >= asked_at_ + patience;
  }

 private:
  // The swap commits this request along with the picture.
  void ask_for_callback() {
    static constexpr wl_callback_listener on_done{
        [](void* self, wl_callback* /*callback*/, std::uint32_t milliseconds) {
          static_cast<WaylandWindow*>(self)->on_shown(milliseconds);
        }};
    const std::lock_guard lock{listener_.mutex()};
    ++swaps_;
    if (!frame_callbacks_ || callback_ != nullptr) return;
    callback_ = wl_surface_frame(wrapper_);
    wl_callback_add_listener(callback_, &on_done, this);
    listener_.expect_callback();
    asked_at_ = Clock::now();
    asked_swap_ = swaps_;
  }

  void on_shown(std::uint32_t milliseconds) {
    // Our own stamp is finer than the compositor's, but late if this thread had to wait for a
    // core. Its clock has no stated zero, so the least difference yet stands for no delay.
    const TimePoint now = Clock::now();
    const Duration offset = now.time_since_epoch() - std::chrono::milliseconds{milliseconds};
    const bool same_clock = std::chrono::abs(offset - least_offset_) < patience;
    least_offset_ = same_clock ? std::min(offset, least_offset_ + 5us) : offset;
    was_shown_ = true;
    shown_ = {asked_swap_, now - std::max<Duration>(offset - least_offset_ - 1ms, 0ms)};

    end_callback();
    done_.notify_all();
    if (now >= asked_at_ + patience) inject_(WindowExposed{});
  }

  void end_callback() {
    wl_callback_destroy(std::exchange(callback_, nullptr));
    listener_.forget_callback();
  }

  WaylandListener& listener_;
  WaylandData& data_;
  wl_display* display_ = glfwGetWaylandDisplay();
  wl_surface* surface_;
  wl_surface* wrapper_;  // Its callbacks go to the listener's queue.
  const bool frame_callbacks_;
  NativeSystem::Inject inject_;
  void (*clear_)(unsigned) = nullptr;
  std::mutex surface_mutex_;  // A picture that reached it after it was hidden would be an error.

  // Guarded by the listener's mutex.
  std::condition_variable done_;
  wl_callback* callback_ = nullptr;
  TimePoint asked_at_{};
  std::uint64_t swaps_ = 0;
  std::uint64_t asked_swap_ = 0;
  bool was_shown_ = false;  // Since the program last hid it.
  WindowAccess::Shown shown_;
  Duration least_offset_{};
};

class WaylandSystem final : public NativeSystem {
 public:
  [[nodiscard]] std::vector<Feature> missing_features() const override {
    return {Feature::position, Feature::floating,     Feature::opacity,
            Feature::icon,     Feature::pointer_warp, Feature::exclusive_fullscreen};
  }

  [[nodiscard]] bool dialogs_need_thread_0() const override { return false; }

  void wait_events(TimePoint deadline) override {
    const DropGuard guard;
    NativeSystem::wait_events(deadline);
  }

  void after_events() override {
    // GLFW reports a lost connection only as endless close requests.
    if (wl_display_get_error(glfwGetWaylandDisplay()) != 0 && !std::exchange(lost_, true)) {
      throw PlatformError("The connection to the Wayland compositor was lost.");
    }
    const DropGuard guard;
    data_.after_events();
  }

  void write_clipboard(const std::string& text) override { data_.write_clipboard(text); }

  void fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                       const std::stop_token& stop) override {
    const DropGuard guard;
    data_.fetch_clipboard(answer, stop);
  }

  void hint_window([[maybe_unused]] const WindowOptions& options) override {
#if MAINSPRING_GLFW_3_4
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, options.app_id.c_str());
#endif
    // The compositor decides, and GLFW would spend a request on asking.
    glfwWindowHint(GLFW_FOCUS_ON_SHOW, GLFW_FALSE);
  }

  [[nodiscard]] std::unique_ptr<NativeWindow> attach(GLFWwindow* window,
                                                     const WindowOptions& options,
                                                     Inject inject) override {
    return std::make_unique<WaylandWindow>(listener_, data_, window, options.frame_callbacks,
                                           std::move(inject));
  }

 private:
  WaylandListener listener_{glfwGetWaylandDisplay()};
  WaylandData data_{glfwGetWaylandDisplay()};
  bool lost_ = false;
};

}  // namespace

std::unique_ptr<NativeSystem> make_wayland_system() { return std::make_unique<WaylandSystem>(); }

}  // namespace mainspring::detail
