#pragma once

#include "timing/recent.hpp"
#include "timing/vblank_watch.hpp"

namespace mainspring::detail {

/// The clock for a system that does not say when a frame was shown. A present that had to wait for
/// vsync returns at a refresh, and the depth of the driver's queue says which frame that showed. A
/// present that does not wait tells nothing, so the pacer has to probe.
///
/// Where the system has a vblank signal, that gives the phase and the period, and the presents only
/// check it and tell of misses.
class SwapClock final : public DisplayClock {
 public:
  /// With `has_vsync` false, presents are known never to wait.
  SwapClock(const std::vector<Vblanks*>& vblanks, bool has_vsync)
      : vblanks_(vblanks),
        has_vsync_(has_vsync),
        waits_(has_vsync ? Waits::unknown : Waits::never) {}

  [[nodiscard]] Terms terms() const override;
  void restart() override;
  void rest() override { vblanks_.rest(); }
  Duration on_present(const PresentTimes& times, const Forecast& before) override;
  std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& now) override;

 private:
  /// Where the driver makes the loop wait for vsync. With `in_draws`, the present returns at once,
  /// and the next frame waits when it fetches its buffer. Then only the vblanks are a guide.
  enum class Waits : std::uint8_t { unknown, in_present, in_draws, never };

  [[nodiscard]] bool presents_tell() const noexcept {
    return waits_ == Waits::unknown || waits_ == Waits::in_present;
  }
  [[nodiscard]] bool rate_is_sure(const Forecast& now) const;
  void assume(Waits waits) noexcept;
  void assume_for_now(Waits waits, TimePoint now) noexcept;
  void on_wait(const PresentTimes& times, const Forecast& before);
  void on_no_wait(const PresentTimes& times, const Forecast& before);
  void follow_vblanks(const Forecast& before);
  [[nodiscard]] TimePoint check_against_vblanks(TimePoint returned);

  VblankWatch vblanks_;
  const bool has_vsync_;
  Waits waits_;
  std::uint64_t epoch_ = 0;
  TimePoint returned_{};

  // While presents do not wait.
  TimePoint booked_until_{};  // When the last is shown, if each takes one refresh.
  std::int64_t run_ = 0;      // Frames that have followed one another with no pause.
  TimePoint run_began_{};
  TimePoint retry_at_{};
  Duration retry_after_ = std::chrono::seconds{1};
  Recent<8> hand_overs_;

  // While they do.
  std::optional<std::int64_t> depth_;  // Frames that the driver queues before it waits.
  bool drained_ = false;               // The queue has been empty since the pacer locked.
  bool at_refresh_ = false;            // The last present returned at one,
  bool adjacent_ = false;              // and so did the one before.
  bool has_news_ = false;
  bool skips_refreshes_ = false;

  bool uses_vblanks_ = false;
  bool new_vblank_ = false;
  TimePoint told_at_{};
  int strikes_ = 0;  // Against the vblanks.
};

}  // namespace mainspring::detail
