#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "timing/display_clock.hpp"
#include "timing/refresh_grid.hpp"

namespace mainspring::detail {

/// Follows the best of a system's vblank sources. One that falls silent, or that is caught at odds
/// with the swaps, gives way to the next.
class VblankWatch {
 public:
  /// The best comes first. They outlive it.
  explicit VblankWatch(const std::vector<Vblanks*>& sources) {
    for (Vblanks* const source : sources) sources_.push_back({source});
  }

  /// Call it once a frame. Returns whether there was a new vblank.
  bool poll() {
    for (Source& source : sources_) {
      if (source.rejected) continue;
      const auto vblank = source.vblanks->poll();
      if (vblank) source.polls_unanswered = 0;
      if (!vblank && ++source.polls_unanswered > patience) continue;
      if (std::exchange(followed_, &source) != &source) grid_.forget();
      if (vblank) observe(*vblank);
      return vblank.has_value();
    }
    followed_ = nullptr;
    grid_.forget();
    return false;
  }

  /// Stops following the present source, until `restart`.
  void reject() noexcept {
    grid_.forget();
    if (followed_ == nullptr) return;
    followed_->vblanks->rest();
    std::exchange(followed_, nullptr)->rejected = true;
  }
  void rest() noexcept {
    for (const Source& source : sources_) source.vblanks->rest();
  }
  void restart() noexcept {
    for (Source& source : sources_) source.rejected = false;
  }

  [[nodiscard]] const RefreshGrid& grid() const noexcept { return grid_; }
  /// Only while the grid is locked.
  [[nodiscard]] ClockKind kind() const { return followed_->vblanks->kind(); }

 private:
  /// Frames that run early ask many times in one period.
  static constexpr int patience = 64;

  struct Source {
    Vblanks* vblanks = nullptr;
    bool rejected = false;
    std::int64_t polls_unanswered = 0;
  };

  void observe(const Vblanks::Vblank& vblank) noexcept {
    const Duration interval = vblank.time - grid_.last_sighting();
    auto periods =
        static_cast<std::int64_t>(vblank.counter - std::exchange(counter_, vblank.counter));
    if (vblank.counter == 0 && vblank.period > Duration{}) {
      periods = (interval + vblank.period / 2) / vblank.period;
    }
    grid_.observe(
        {vblank.time, periods < 1024 ? std::max<std::int64_t>(periods, 0) : 0, vblank.period});
  }

  std::vector<Source> sources_;
  Source* followed_ = nullptr;
  RefreshGrid grid_;
  std::uint64_t counter_ = 0;
};

}  // namespace mainspring::detail
