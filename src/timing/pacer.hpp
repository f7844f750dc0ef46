#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "timing/cost_model.hpp"
#include "timing/deadline.hpp"
#include "timing/display_clock.hpp"
#include "timing/refresh_grid.hpp"
#include "timing/safety_net.hpp"

namespace mainspring::detail {

struct FramePlan {
  enum class Kind : std::uint8_t {
    timed,    ///< Start at `start`, to be just in time for `target`.
    probe,    ///< Start earlier than that, so that the clock can check the forecast.
    eager,    ///< Start now, and let vsync hold the loop back.
    limited,  ///< Nothing holds the loop back, so a limiter chooses `start`.
  };
  Kind kind = Kind::eager;
  TimePoint start{};
  TimePoint target{};  ///< The refresh that it is for, if the refreshes are known.
  TimePoint even{};    ///< Its place in an even sequence of starts, if there is one,
  Duration period{};   ///< and the spacing of that sequence.
  bool measure_gpu = false;
  TimePoint present_at{};     ///< If it is a trial of the deadline, its present waits until then.
  bool waits_for_gl = false;  ///< It can start sooner if the GL thread gets on.
};

/// Starts each frame as late as it safely can, so that it reads fresh input and waits in no queue.
/// It is arithmetic only: it never reads the time, and never sleeps.
///
/// Frames first run eagerly, until the display clock has told of enough refreshes to predict them.
/// From then on a frame starts one lead before the first free refresh. The lead is nearly the worst
/// recent cost of a frame, plus the slack that the display needs. docs/architecture.md draws these
/// terms on a timeline.
class Pacer {
 public:
  struct Display {
    DisplayClock* clock = nullptr;
    Duration reported_period{};  ///< Only a hint.
    std::uint32_t monitor = 0;
    bool just_in_time = true;  ///< If not, frames are eager, and it only predicts their pictures.
  };

  /// Takes the clock's news. It starts afresh if the clock, the monitor or its reported period has
  /// changed.
  void follow(const Display& display) noexcept;

  [[nodiscard]] FramePlan plan(TimePoint now) const noexcept;
  void began(const FramePlan& plan) noexcept;
  /// `newer_begun` says that a later frame has started already, as happens in `split`. It returns
  /// the forecast for the frame ahead of this one, which the clock has had time to correct.
  Forecast presented(const FramePlan& plan, const PresentTimes& times, bool newer_begun) noexcept;

  [[nodiscard]] Forecast forecast() const noexcept;
  /// When a frame that starts at `start` is likely to be shown.
  [[nodiscard]] TimePoint picture_of(const FramePlan& plan, TimePoint start) const noexcept;
  /// Whether a usual frame is done well within a period.
  [[nodiscard]] bool has_time() const noexcept {
    return costs_.typical() < forecast().period * 9 / 10;
  }
  [[nodiscard]] ClockKind clock_kind() const noexcept { return terms_.kind; }
  [[nodiscard]] bool is_resting() const noexcept { return net_.is_resting(returned_); }
  /// From a frame's oldest input until its picture. It gives each such time once, when it is known.
  [[nodiscard]] std::optional<Duration> take_latency() noexcept;

 private:
  using Tells = DisplayClock::Tells;

  /// A frame that was presented.
  struct Flight {
    std::uint64_t frame = 0;
    FramePlan::Kind kind{};
    TimePoint oldest_input = never;
    TimePoint started{};
    TimePoint ready{};
    TimePoint picture{};     ///< The refresh that is expected to show it, or that did.
    bool trial = false;      ///< Of the deadline.
    bool in_time = true;     ///< It had the slack that the display is known to need.
    bool held_back = false;  ///< It had to wait for the frame ahead of it.
    bool settled = false;    ///< The clock has told of it.
  };

  [[nodiscard]] Flight& flight(std::uint64_t frame) { return flights_[frame % flights_.size()]; }
  [[nodiscard]] Duration lead() const noexcept;
  [[nodiscard]] bool wants_probe() const noexcept { return begun_ >= probe_at_; }
  void count_cost(const PresentTimes& times, Duration hand_over) noexcept;
  void expect_picture(Flight& last) noexcept;

  void listen() noexcept;
  void hear(const Refresh& refresh) noexcept;
  [[nodiscard]] std::int64_t periods_until(const Refresh& refresh,
                                           const Flight& shown) const noexcept;
  void on_lock(const Refresh& refresh) noexcept;
  void judge(const Flight& shown, TimePoint picture) noexcept;
  void end_probe(bool as_expected) noexcept;
  void count_surprise(bool surprised) noexcept;
  void reschedule(std::uint64_t frame, TimePoint picture) noexcept;
  void fall_back() noexcept;
  void start_afresh() noexcept;

  Display display_;
  DisplayClock::Terms terms_;
  RefreshGrid grid_;
  CostModel costs_;
  Deadline deadline_;
  SafetyNet net_;
  Duration searched_period_{};  // That of the display whose deadline was searched for.
  Duration locked_period_{};
  Duration resolution_{};  // Of the clock.
  Duration gpu_share_{};
  Recent<8> hand_overs_;
  Duration to_picture_{};  // From the start of the last frame that the clock told of.

  std::array<Flight, 16> flights_{};
  std::uint64_t frame_ = 0;  // The last that was presented,
  std::uint64_t told_ = 0;   // and the last that the clock has told of.
  std::uint64_t reported_ = 0;
  TimePoint picture_{};
  TimePoint returned_{};
  bool newer_begun_ = false;
  TimePoint last_target_{};
  int surprises_ = 0;
  int slightly_late_ = 0;  // Frames in a row.

  // Counted in frames that have begun.
  std::uint64_t begun_ = 0;
  std::uint64_t probe_at_ = 0;
  std::uint64_t probe_gap_ = 0;
  std::uint64_t trial_until_ = 0;  // A trial is under way, and is given up then.
  std::optional<Flight> trial_;
  bool guessed_ = false;  // A frame was late since the last news, so its picture is a guess.
};

}  // namespace mainspring::detail
