#pragma once

#include <cstdint>
#include <optional>

#include "mainspring/timing/refresh_source.hpp"
#include "timing/cost_model.hpp"
#include "timing/refresh_grid.hpp"

namespace mainspring::detail {

struct FramePlan {
  enum class Kind : std::uint8_t {
    timed,    ///< Start at `start`, to be just in time for `target`.
    eager,    ///< Start now, and let the swap hold the loop back.
    limited,  ///< The swap does not block. A limiter has to hold the rate.
  };
  Kind kind = Kind::eager;
  TimePoint start{};
  TimePoint target{};  ///< The refresh that it is for, if the grid is known.
  TimePoint even{};    ///< Its place in an even sequence of starts, if the grid is known.
  bool measure_gpu = false;
  TimePoint replan = never;  ///< News may have come by then, so the loop should ask again.
};

/// The moments in the life of a frame that was swapped.
struct SwapTimes {
  TimePoint due{};         ///< When it should have started.
  TimePoint updated{};     ///< Its hooks were done.
  TimePoint drawn{};       ///< Its draws were done, also on the GPU if that was measured.
  TimePoint swap_began{};  ///< With frame callbacks, the frame before it had been used.
  TimePoint returned{};
  std::optional<Duration> gpu_wait{};
  bool newer_begun = false;  ///< A later frame has started already, as happens in `split`.
};

/// Starts each frame as late as it safely can, so that it reads fresh input and waits in no queue.
/// It is arithmetic only: it reads no clock and never sleeps.
///
/// It first runs frames eagerly, until the display holds them back and so shows its period. From
/// then on a frame starts one `lead` before the first free refresh. The lead covers nearly the
/// worst recent cost, and may grow to two periods, which is the usual loop's.
///
/// A swap that does not wait tells nothing. So with swap returns alone, a few frames now and then
/// run early until one has to wait. Each is shown in its own refresh, and none is repeated.
class Pacer {
 public:
  struct Display {
    RefreshSource source = RefreshSource::none;
    Duration nominal_period{};  ///< As the system reports it. Only a hint.
    bool just_in_time = true;   ///< If not, all it does is notice a swap that does not block.
    bool may_run_early = true;  ///< If not, one frame stays queued, so that each swap waits.
  };

  /// Starts afresh if the source or the nominal period has changed.
  void use(const Display& display) noexcept;

  [[nodiscard]] FramePlan plan(TimePoint now) const noexcept;
  void began(const FramePlan& plan, TimePoint now) noexcept;
  void swapped(const SwapTimes& times) noexcept;
  /// The frame callback of the last swapped frame.
  void shown(TimePoint time) noexcept;

  /// The measured period, or the nominal one until then.
  [[nodiscard]] Duration period() const noexcept {
    return grid_.locked() ? grid_.period() : display_.nominal_period;
  }

  /// When the last swapped frame is, or was, shown. Nothing until the grid is known.
  [[nodiscard]] std::optional<TimePoint> last_refresh() const noexcept {
    return grid_.locked() ? std::optional{expected_} : std::nullopt;
  }

 private:
  [[nodiscard]] bool by_swaps() const noexcept {
    return display_.source == RefreshSource::swap_returns;
  }
  [[nodiscard]] Duration lead() const noexcept;
  [[nodiscard]] Duration least_margin() const noexcept;

  void learn_from_swap(const SwapTimes& times, bool waited) noexcept;
  void follow_swap(TimePoint returned) noexcept;
  void observe(TimePoint refresh, bool adjacent) noexcept;
  void expect(TimePoint refresh) noexcept;
  void widen_margin() noexcept;
  void give_up(TimePoint now) noexcept;

  Display display_;
  RefreshGrid grid_;
  CostModel costs_;
  Duration gpu_share_{};
  Duration margin_{};  // Beyond the least. It stands for a deadline that lies before the refresh.
  std::uint64_t frames_ = 0;
  std::uint64_t last_widened_ = 0;
  TimePoint locked_at_{};

  // The last swapped frame.
  TimePoint ready_{};
  TimePoint returned_{};
  TimePoint expected_{};  // The refresh that will show it.
  bool waited_ = false;
  bool newer_begun_ = false;
  TimePoint next_target_{};
  TimePoint news_by_{};

  // For swap returns.
  std::int64_t depth_ = 1;  // Frames that the driver queues before a swap waits.
  bool knows_depth_ = false;
  int shallow_in_a_row_ = 0;
  std::int64_t probe_gap_ = 0;
  TimePoint booked_until_{};  // If each swap so far took one refresh.
  TimePoint limited_until_{};
  Duration retry_after_ = std::chrono::seconds{1};
};

}  // namespace mainspring::detail
