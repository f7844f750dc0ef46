#pragma once

#include <cstdint>
#include <optional>

#include "timing/cost_model.hpp"
#include "timing/display_clock.hpp"
#include "timing/refresh_grid.hpp"

namespace mainspring::detail {

struct FramePlan {
  enum class Kind : std::uint8_t {
    timed,    ///< Start at `start`, to be just in time for `target`.
    eager,    ///< Start now, and let vsync hold the loop back.
    limited,  ///< Nothing holds the loop back, so a limiter chooses `start`.
  };
  Kind kind = Kind::eager;
  TimePoint start{};
  TimePoint target{};  ///< The refresh that it is for, if the refreshes are known.
  TimePoint even{};    ///< Its place in an even sequence of starts, if there is one,
  Duration period{};   ///< and the spacing of that sequence.
  bool measure_gpu = false;
  TimePoint replan = never;  ///< The clock may have news by then, so the loop should ask again.
};

/// Starts each frame as late as it safely can, so that it reads fresh input and waits in no queue.
/// It is arithmetic only: it never reads the time, and never sleeps.
///
/// Frames first run eagerly, until the display clock has told of enough refreshes to predict them.
/// From then on a frame starts one lead before the first free refresh. The lead is nearly the worst
/// recent cost of a frame, plus a margin that grows when a frame misses. At most it is what the
/// usual loop has. docs/architecture.md draws these terms on a timeline.
class Pacer {
 public:
  struct Display {
    DisplayClock* clock = nullptr;
    Duration nominal_period{};  ///< As the system reports it. Only a hint.
    bool just_in_time = true;  ///< If not, all it does is notice that vsync does not hold the loop.
    bool may_run_early = true;  ///< If not, each frame is early enough that no probe is needed.
  };

  /// Takes the clock's news. It starts afresh if the clock or the nominal period has changed.
  void follow(const Display& display) noexcept;

  [[nodiscard]] FramePlan plan(TimePoint now) const noexcept;
  void began(const FramePlan& plan, TimePoint now) noexcept;
  /// `newer_begun` says that a later frame has started already, as happens in `split`. It returns
  /// the forecast for the frame ahead of this one, which the clock has had time to correct.
  Forecast presented(const PresentTimes& times, bool newer_begun) noexcept;

  [[nodiscard]] Forecast forecast() const noexcept {
    return {grid_.locked(), grid_.locked() ? grid_.period() : display_.nominal_period, picture_};
  }

 private:
  [[nodiscard]] DisplayClock::Terms terms() const {
    return display_.clock->terms(forecast().period);
  }
  [[nodiscard]] Duration lead() const noexcept;

  void listen() noexcept;
  void hear(const Refresh& refresh) noexcept;
  void expect_picture(TimePoint refresh) noexcept;
  void widen_margin() noexcept;

  Display display_;
  RefreshGrid grid_;
  CostModel costs_;
  Duration gpu_share_{};
  Duration margin_{};  // It stands for a deadline that lies before the refresh.
  std::uint64_t frames_ = 0;
  std::uint64_t last_widened_ = 0;
  std::uint64_t last_counter_ = 0;
  TimePoint locked_at_{};

  // The last presented frame.
  std::uint64_t frame_ = 0;
  TimePoint ready_{};
  TimePoint returned_{};
  TimePoint picture_{};     // The refresh that will show it.
  bool held_back_ = false;  // It was drawn before the frame ahead of it was shown.
  bool newer_begun_ = false;
  TimePoint next_target_{};
  TimePoint news_by_{};
};

}  // namespace mainspring::detail
