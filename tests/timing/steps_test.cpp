#include <fmt/format.h>

#include <random>

#include "support/support.hpp"
#include "timing/simulated_display.hpp"
#include "timing/step_clock.hpp"

namespace {

using ms::detail::StepClock;

std::vector<StepClock::Due> run_frame(StepClock& steps, const StepClock::Frame& frame) {
  std::vector<StepClock::Due> run;
  steps.begin_frame(frame);
  while (const auto due = steps.next()) run.push_back(*due);
  return run;
}

StepClock::Frame at(ms::Duration time, bool steps_trail = false) {
  return {.now = ms::TimePoint{time}, .time = time, .steps_trail = steps_trail};
}

TEST(StepClock, TheLastStepRunsAheadAndCatchingUpIsCapped) {
  StepClock steps{100, 50ms};
  EXPECT_EQ(run_frame(steps, at(0ms)).size(), 0U);
  EXPECT_EQ(run_frame(steps, at(9ms)).at(0).input_until, ms::never);
  EXPECT_DOUBLE_EQ(steps.interpolation(), 0.9);
  const auto three = run_frame(steps, at(35ms));
  ASSERT_EQ(three.size(), 3U);
  EXPECT_EQ(three[1].input_until, ms::TimePoint{30ms});
  EXPECT_EQ(three[2].input_until, ms::never);
  EXPECT_EQ(steps.shown(), 35ms);

  EXPECT_EQ(run_frame(steps, at(24h * 30)).size(), 5U);
  EXPECT_EQ(steps.skipped(), 24h * 30 / 10ms - 9);
  EXPECT_EQ(steps.time_of(ms::TimePoint{24h * 30 - 1ms}), 89ms);
  const StepClock::Due next = run_frame(steps, at(24h * 30 + 10ms)).at(0);
  EXPECT_EQ(next.index, 9U);
  EXPECT_EQ(next.time, 90ms);
  EXPECT_EQ(steps.skipped(), 0U);
}

TEST(StepClock, InAnOldRecordingEachStepWaitsUntilItHasEnded) {
  StepClock steps{100, 50ms};
  EXPECT_EQ(run_frame(steps, at(9ms, true)).size(), 0U);
  EXPECT_DOUBLE_EQ(steps.interpolation(), 0.9);
  EXPECT_EQ(run_frame(steps, at(35ms, true)).at(2).input_until, ms::TimePoint{30ms});
  EXPECT_DOUBLE_EQ(steps.interpolation(), 0.5);
  EXPECT_EQ(run_frame(steps, {ms::TimePoint{39ms}, 41ms, {}, true}).size(), 0U);
  EXPECT_EQ(steps.interpolation(), 1);
  EXPECT_EQ(run_frame(steps, at(1h, true)).size(), 5U);
}

TEST(StepClock, ThePictureNeverGoesBackWhateverIsChanged) {
  std::mt19937 random{1};
  StepClock steps{60, 250ms};
  ms::Duration time{};
  ms::Duration shown{};
  ms::Duration simulated{};
  for (int frame = 0; frame < 100'000; ++frame) {
    if (random() % 40 == 0)
      steps.set_rate(std::array{7.0, 50.0, 60.0, 120.0, 1000.0}[random() % 5]);
    if (random() % 40 == 0) steps.set_speed(std::array{0.0, 0.1, 0.5, 1.0, 3.0}[random() % 5]);
    time += random() % 20 == 0 ? random() % 400 * 1ms : 16'666'667ns;
    steps.begin_frame({ms::TimePoint{time}, time, 16'666'667ns});
    const bool was_stopped = steps.is_stopped();
    while (const auto due = steps.next()) {
      ASSERT_FALSE(steps.is_stopped());
      ASSERT_LE(std::chrono::abs(due->time - simulated), 1ns);
      simulated = due->time + due->delta;
      if (random() % 500 == 0) steps.set_speed(0);
    }
    ASSERT_TRUE(was_stopped ? steps.shown() == shown : steps.shown() >= shown - 1ns) << frame;
    shown = steps.shown();
  }
}

struct Motion {
  double unevenness = 0;  ///< The worst frame's, as a share of a period.
  int uneven_frames = 0;  ///< Those with another number of steps than the usual one.
  int blended_frames = 0;
  ms::Duration drift{};  ///< The most, from the display's time.
};

/// Ten minutes on a simulated display, with work that jitters and then grows for good.
Motion watch(double hertz, double step_rate) {
  DisplayModel model{.clock = TrueClock::right, .deadline = 1ms};
  model.set_rate(hertz, std::round(hertz));
  Simulation display{model};
  std::minstd_rand random{3};
  ms::Duration work = 1ms;
  display.cpu = [&] { return work + random() % 500 * 1us; };
  ms::Duration period{};
  display.on_frame = [&](const auto& plan) { period = plan.period; };

  StepClock steps{step_rate, 250ms};
  Motion motion;
  std::optional<ms::Duration> offset;
  for (int frame = 0; frame < hertz * 600; ++frame) {
    if (frame == 5000) work = model.period / 2;
    const ms::TimePoint refresh_before = display.last_shown();
    const ms::Duration before = steps.shown();
    display.run(1);
    const auto count = run_frame(steps, {display.now(), display.frame_time(), period}).size();
    if (frame < 1000 || (frame >= 5000 && frame < 5020)) continue;  // It misses refreshes there.

    EXPECT_EQ(display.last_shown() - refresh_before, model.period);
    const double moved = ms::to_seconds(steps.shown() - before) * hertz;
    motion.unevenness = std::max(motion.unevenness, std::abs(moved - 1));
    motion.uneven_frames += static_cast<double>(count) != std::round(step_rate / hertz) ? 1 : 0;
    motion.blended_frames += steps.interpolation() != 1 ? 1 : 0;
    const ms::Duration apart = display.last_shown().time_since_epoch() - steps.shown();
    offset = offset.value_or(apart);
    motion.drift = std::max(motion.drift, std::chrono::abs(apart - *offset));
  }
  return motion;
}

TEST(Steps, MotionIsEvenAndKeepsToRealTimeAtEachPairOfRates) {
  for (const double hertz : {59.94, 60.0, 62.0, 75.0, 144.0}) {
    for (const double step_rate : {50.0, 60.0, 120.0}) {
      const Motion motion = watch(hertz, step_rate);
      EXPECT_LT(motion.unevenness, 0.02) << hertz << " Hz, " << step_rate;
      EXPECT_LT(motion.drift, 50ms) << hertz << " Hz, " << step_rate;
      RecordProperty(fmt::format("{}_{}", hertz, step_rate), fmt::to_string(motion.unevenness));
    }
  }
}

TEST(Steps, AtMatchingRatesEachFrameHasTheSameStepsAndShowsTheLastWhole) {
  for (const double step_rate : {60.0, 120.0}) {
    const Motion motion = watch(60, step_rate);
    EXPECT_EQ(motion.uneven_frames, 0);
    EXPECT_EQ(motion.blended_frames, 0);
  }
  // Here one frame in a thousand must have an extra step.
  const Motion nearly = watch(59.94, 60);
  EXPECT_NEAR(nearly.uneven_frames, 35, 2);
  EXPECT_LT(nearly.blended_frames, 35 * 75);
}

}  // namespace
