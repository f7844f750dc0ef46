#pragma once

#include <mutex>
#include <utility>

#include "mainspring/core/detail/sync.hpp"
#include "timing/display_clock.hpp"

namespace mainspring::detail {

/// Passes vblanks from the thread that hears them to the one that paces.
class VblankRelay {
 public:
  void post(const Vblanks::Vblank& vblank) noexcept {
    const std::lock_guard lock{lock_};
    newest_ = vblank;
  }

  [[nodiscard]] std::optional<Vblanks::Vblank> take() noexcept {
    const std::lock_guard lock{lock_};
    asked_at_ = Clock::now();
    return std::exchange(newest_, std::nullopt);
  }

  /// False once frames have stopped, so that an idle program is not woken by each vblank.
  [[nodiscard]] bool is_wanted() const noexcept {
    const std::lock_guard lock{lock_};
    return Clock::now() - asked_at_ < std::chrono::milliseconds{200};
  }

 private:
  mutable SpinLock lock_;  // Guards the rest.
  std::optional<Vblanks::Vblank> newest_;
  TimePoint asked_at_{};
};

}  // namespace mainspring::detail
