#include <poll.h>

#include <array>
#include <cerrno>

#include "platform/native/commit_lock.hpp"
#include "platform/native/linux/descriptor.hpp"
#include "platform/native/linux/systems.hpp"
#include "platform/native/linux/wayland_data.hpp"

namespace mainspring::detail {
namespace {

class WaylandSystem final : public NativeSystem {
 public:
  using NativeSystem::NativeSystem;

  void wake() noexcept override { wake_.ring(); }

  // The toolkit may commit as it handles events, so that needs the lock. The sleep must not have
  // it.
  void wait_events(TimePoint deadline) override {
    // The toolkit's timer for key repeats is out of our reach.
    const TimePoint now = Clock::now();
    if (deadline > now)
      sleep(data_.seat().has_key_down() ? std::min(deadline, now + std::chrono::milliseconds{4})
                                        : deadline);
    {
      const CommitLock lock;
      toolkit_.wait_events({});
    }
    // A toolkit may report a lost connection only as endless close requests.
    if (wl_display_get_error(display_) != 0 && !std::exchange(lost_, true)) {
      throw PlatformError("The connection to the Wayland compositor was lost.");
    }
    data_.after_events();
  }

  bool write_clipboard(const std::string& text) override {
    data_.write_clipboard(text);
    return true;
  }

  bool read_clipboard(const std::function<void(ClipboardText)>& answer,
                      const std::stop_token& stop) override {
    data_.fetch_clipboard(answer, stop);
    return true;
  }

 private:
  /// Returns once there are events for thread 0, and not for those of other threads' queues.
  void sleep(TimePoint deadline) {
    for (bool more = true; more && wl_display_prepare_read(display_) == 0;) {
      const bool backed_up = wl_display_flush(display_) < 0 && errno == EAGAIN;
      std::array<pollfd, 2> watched{
          {{wl_display_get_fd(display_), static_cast<short>(POLLIN | (backed_up ? POLLOUT : 0)), 0},
           {wake_.number(), POLLIN, 0}}};
      const Duration left = std::max(deadline - Clock::now(), Duration::zero());
      const timespec timeout{static_cast<std::time_t>(left.count() / 1'000'000'000),
                             static_cast<long>(left.count() % 1'000'000'000)};
      more = ppoll(watched.data(), watched.size(), deadline != never ? &timeout : nullptr,
                   nullptr) > 0;
      if ((watched[0].revents & ~POLLOUT) == 0) {
        wl_display_cancel_read(display_);
      } else if (wl_display_read_events(display_) < 0) {
        more = false;
      }
      if (watched[1].revents != 0) return wake_.drain();
    }
  }

  wl_display* const display_ = static_cast<wl_display*>(toolkit_.display);
  Doorbell wake_;
  WaylandData data_{toolkit_};
  bool lost_ = false;
};

}  // namespace

std::unique_ptr<NativeSystem> make_wayland_system(const NativeSystem::Toolkit& toolkit) {
  return std::make_unique<WaylandSystem>(toolkit);
}

}  // namespace mainspring::detail
