#include <optional>
#include <utility>

#include "mainspring/core/log.hpp"
#include "platform/native/linux/systems.hpp"
#include "platform/native/linux/x11_vblanks.hpp"
// After ours, whose names its macros would replace.
#include "platform/native/linux/x11_drops.hpp"
#include "platform/native/linux/x11_owner.hpp"
#include "platform/native/linux/x11_reader.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

class X11Window final : public NativeWindow {
 public:
  X11Window(const NativeHandles& window, const Host& host)
      : NativeWindow(window),
        thread_0_(host.thread_0),
        vblanks_(make_x11_vblanks(XDisplayString(static_cast<Display*>(window.display)),
                                  window.window)) {}

  std::vector<Vblanks*> vblanks() override { return {vblanks_.get()}; }

  void present(std::uint64_t /*frame*/, FunctionRef<> hand_over) override {
    if (!X11Errors::connection_is_lost()) hand_over();
  }

  // The driver reads the connection for its replies, and so moves events from the socket into
  // Xlib's queue. Thread 0 polls only the socket, and would sleep on them.
  void after_gl_calls() noexcept override {
    if (XEventsQueued(static_cast<Display*>(handles.display), QueuedAfterReading) > 0)
      thread_0_->notify();
  }

 private:
  std::shared_ptr<Wakeup> thread_0_;
  std::unique_ptr<Vblanks> vblanks_;
};

class X11System final : public NativeSystem {
 public:
  using NativeSystem::NativeSystem;
  // X errors arrive late. Collect them now, before our handler goes and one would end the process.
  ~X11System() override { XSync(display_, False); }

  void wait_events(TimePoint deadline) override {
    if (!X11Errors::connection_is_lost()) {
      toolkit_.wait_events(deadline);
      return drops_.read_new();
    }
    if (!std::exchange(reported_loss_, true))
      throw PlatformError("The connection to the X server was lost.");
    Signal{}.wait_until(
        std::min(deadline, Clock::now() + 1ms));  // A toolkit would spin on the dead socket.
  }

  bool write_clipboard(const std::string& text) override {
    try {
      if (!owner_) owner_.emplace(display_name_);
      owner_->offer(text);
    } catch (const PlatformError& error) {
      log::library(log::Level::error, "The clipboard could not be set. {}", error.what());
    }
    return true;
  }

  bool read_clipboard(const std::function<void(ClipboardText)>& answer,
                      const std::stop_token& stop) override {
    transfers_.read_clipboard(
        [this](const TransferLimits& limits) {
          return X11Reader{display_name_, limits}.clipboard();
        },
        answer, stop);
    return true;
  }

 private:
  Display* const display_ = static_cast<Display*>(toolkit_.display);
  const std::string display_name_ = XDisplayString(display_);
  X11Errors errors_{display_, toolkit_.wake};
  bool reported_loss_ = false;
  std::optional<X11Owner> owner_;  // From the first copy on.
  Transfers transfers_{toolkit_};
  X11Drops drops_{display_, transfers_};
};

}  // namespace

std::unique_ptr<NativeWindow> attach_x11(const NativeHandles& handles,
                                         const NativeWindow::Host& host) {
  return std::make_unique<X11Window>(handles, host);
}

std::unique_ptr<NativeSystem> make_x11_system(const NativeSystem::Toolkit& toolkit) {
  return std::make_unique<X11System>(toolkit);
}

}  // namespace mainspring::detail
