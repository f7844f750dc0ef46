#pragma once

#include <CoreVideo/CVDisplayLink.h>
#include <mach/mach_time.h>

#include <atomic>

#include "platform/native/vblank_relay.hpp"

// macOS 15 deprecates these calls in favour of one that needs a run loop, and thread 0's can be
// blocked.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace mainspring::detail {

/// The vblanks of one display, from Core Video. Its thread runs only while frames do.
class DisplayLink final : public Vblanks {
 public:
  DisplayLink() = default;
  DisplayLink(const DisplayLink&) = delete;
  DisplayLink& operator=(const DisplayLink&) = delete;
  ~DisplayLink() override { close(); }

  /// Any thread.
  void follow(CGDirectDisplayID display) noexcept { wanted_ = display; }

  [[nodiscard]] ClockKind kind() const override { return ClockKind::display_link; }

  std::optional<Vblank> poll() override {
    const std::optional<Vblank> vblank = relay_.take();
    if (const CGDirectDisplayID display = wanted_; std::exchange(display_, display) != display) {
      close();
      if (CVDisplayLinkCreateWithCGDisplay(display, &link_) != kCVReturnSuccess) link_ = nullptr;
      if (link_ != nullptr) CVDisplayLinkSetOutputCallback(link_, on_vblank, &relay_);
    }
    if (!vblank && link_ != nullptr && CVDisplayLinkIsRunning(link_) == 0)
      CVDisplayLinkStart(link_);
    return vblank;
  }

 private:
  // `output` is a refresh that is still to come.
  static CVReturn on_vblank(CVDisplayLinkRef link, const CVTimeStamp* /*now*/,
                            const CVTimeStamp* output, CVOptionFlags /*in*/, CVOptionFlags* /*out*/,
                            void* context) {
    auto& relay = *static_cast<VblankRelay*>(context);
    if (!relay.is_wanted()) return CVDisplayLinkStop(link);
    if (output->videoTimeScale <= 0 || output->videoRefreshPeriod <= 0) return kCVReturnSuccess;
    mach_timebase_info_data_t unit{};
    mach_timebase_info(&unit);
    const Duration ahead{static_cast<std::int64_t>(output->hostTime - mach_absolute_time()) *
                         unit.numer / unit.denom};
    const Duration period{output->videoRefreshPeriod * 1'000'000'000 / output->videoTimeScale};
    if (period > Duration::zero())
      relay.post({.time = Clock::now() + ahead % period - period, .period = period});
    return kCVReturnSuccess;
  }

  void close() noexcept {
    if (link_ == nullptr) return;
    CVDisplayLinkStop(link_);  // It waits for a callback that is under way.
    CVDisplayLinkRelease(std::exchange(link_, nullptr));
  }

  VblankRelay relay_;
  std::atomic<CGDirectDisplayID> wanted_{0};
  CGDirectDisplayID display_ = 0;
  CVDisplayLinkRef link_ = nullptr;
};

}  // namespace mainspring::detail

#pragma clang diagnostic pop
