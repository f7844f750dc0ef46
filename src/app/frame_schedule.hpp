#pragma once

#include <optional>

#include "app/renderer.hpp"
#include "mainspring/app/options.hpp"
#include "mainspring/timing/frame_limiter.hpp"

namespace mainspring::detail {

/// Decides when the next frame starts: by the pacer, by a limiter, or at once.
class FrameSchedule {
 public:
  struct Conditions {
    bool vsync;
    RefreshSource source;
    double refresh_rate;
    bool main_visible;
    bool any_visible;
    bool uses_steps;
    bool gl_is_behind;  ///< In `split`: the last frame has not begun to draw.
  };

  struct Next {
    FramePlan plan;
    Duration period{};  ///< Of the even sequence that it belongs to. Zero if there is none.
  };

  explicit FrameSchedule(const Options& options) : options_(options) {}

  [[nodiscard]] Next next(const Conditions& now_holds, TimePoint now);
  void began(const Next& next, TimePoint now);

  /// Returns how many refreshes passed with no new picture before this one's predecessor.
  std::uint64_t swapped(const SwapReport& report, bool newer_begun);
  /// The window's latest news of the display.
  void shown(WindowAccess::Shown shown);

 private:
  [[nodiscard]] Next limit_to(double rate, TimePoint now);
  [[nodiscard]] TimePoint patience_ends(Duration period, bool vsync) const;

  const Options& options_;
  Pacer pacer_;
  std::optional<FrameLimiter> limiter_;
  bool pacer_rules_ = false;
  bool gl_was_behind_ = false;  // At the last look, and at the start of the last frame.
  bool overtook_gl_ = false;
  TimePoint last_start_{};
  Duration gl_time_{};

  std::uint64_t swaps_ = 0;
  std::uint64_t shown_swap_ = 0;
  std::optional<TimePoint> last_picture_;
  FramePlan::Kind last_kind_{};
};

}  // namespace mainspring::detail
