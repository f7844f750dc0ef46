#pragma once

#include "timing/display_clock.hpp"

namespace mainspring::detail {

/// The clock for a system that has none: a present that had to wait for vsync returns at a refresh.
///
/// A present that does not wait tells nothing. So now and then this asks for a probe: frames run
/// early until the driver's queue is full and one has to wait. Each is still shown in a refresh of
/// its own. If presents never wait, the clock falls silent, and tries again later.
class SwapClock final : public DisplayClock {
 public:
  [[nodiscard]] Terms terms(Duration period) const override;
  void restart() override { silent_until_ = {}; }
  Duration on_present(const PresentTimes& times, const Forecast& before) override;
  std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& now) override;

 private:
  /// Returns whether presents still seem to wait for vsync.
  bool check_that_presents_wait(const PresentTimes& times, const Forecast& before, bool waited);
  void learn_depth(const Forecast& now);

  std::optional<TimePoint> news_;  // When the last present returned, if that was at a refresh.
  bool waited_ = false;            // The last present did.
  std::uint64_t counter_ = 0;
  bool adjacent_ = false;  // The news is of the refresh right after the last one.
  TimePoint heard_at_{};

  std::int64_t depth_ = 1;
  bool knows_depth_ = false;
  int shallow_in_a_row_ = 0;
  std::int64_t probe_gap_ = 0;  // In refreshes.

  TimePoint booked_until_{};  // When the last frame is shown, if each so far takes one refresh.
  TimePoint silent_until_{};
  Duration retry_after_ = std::chrono::seconds{1};
};

}  // namespace mainspring::detail
