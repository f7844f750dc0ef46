// How real drivers and compositors hold frames back, each as a simulated display.

#include "support/support.hpp"
#include "timing/simulated_display.hpp"

namespace {

using Callback = DisplayModel::Callback;

/// With 2 ms of CPU and 1 ms of GPU work, it keeps the display's rate, and its latency is at most
/// `allowance` over the least that is possible.
void expect_near_limit(const DisplayModel& model, ms::Duration allowance = 1500us) {
  Simulation display{model};
  display.gpu = 1ms;
  const auto result = display.settled();
  EXPECT_LT(result.missed, 0.002);
  EXPECT_NEAR(result.rate * ms::to_seconds(model.period), 1, 0.002);
  EXPECT_LT(result.latency,
            model.period / 2 + 3ms + model.deadline + model.deadline_jitter + allowance);
  EXPECT_GT(result.predicted, 0.99);
}

TEST(Driver, WhoseSwapWaitsForItsOwnRefreshWithAnEarlyDeadline) {
  for (const TrueClock clock : {TrueClock::absent, TrueClock::right}) {
    for (const ms::Duration deadline : {1500us, 4000us, 8000us}) {
      expect_near_limit({.wait = Wait::in_swap, .depth = 0, .clock = clock, .deadline = deadline});
    }
  }
}

TEST(Driver, WhoseSwapReturnsWithJitter) {
  DisplayModel model{.wait = Wait::in_swap, .depth = 0, .deadline = 1500us, .jitter = 2500us};
  expect_near_limit(model, 6ms);
  model.clock = TrueClock::right;
  expect_near_limit(model);
}

TEST(Driver, ThatWaitsInTheNextDraw) {
  expect_near_limit({.wait = Wait::in_next_draw, .depth = 2});
  // Another API's presenter may not fetch its image early. Then no miss is ever seen, and the
  // deadline is taken to be a quarter of a period.
  expect_near_limit(
      {.wait = Wait::in_next_draw, .depth = 2, .fetches_early = false, .clock = TrueClock::right},
      5500us);
}

TEST(Driver, ThatQueuesFrames) {
  for (const std::size_t depth : {1U, 2U, 3U})
    expect_near_limit({.wait = Wait::in_swap, .depth = depth}, 2ms);
}

TEST(Driver, ThatReportsAWrongRate) {
  for (const auto& [hertz, reported, clock] : {std::tuple{59.94, 59.0, TrueClock::absent},
                                               {59.94, 59.0, TrueClock::right},
                                               {60.0, 59.0, TrueClock::right},
                                               {144.0, 60.0, TrueClock::right}}) {
    Simulation display{{.wait = Wait::never, .clock = clock}};
    display.set_rate(hertz, reported);
    display.run_for(80s);  // Until then it checks now and again whether swaps have begun to wait.
    EXPECT_NEAR(display.run_for(1min).rate, hertz, 0.01);
  }
}

TEST(Driver, ThatIgnoresTheSwapIntervalOrSwapsTwiceARefresh) {
  Simulation ignores{{.wait = Wait::never, .clock = TrueClock::right}};
  EXPECT_NEAR(ignores.settled().rate, 60, 0.3);
  Simulation twice{{.wait = Wait::in_swap, .swaps_a_refresh = 2, .clock = TrueClock::right}};
  EXPECT_NEAR(twice.settled().rate, 60, 0.3);
}

TEST(Driver, ThatSlowsAHiddenWindowToOneHertz) {
  for (const TrueClock clock : {TrueClock::absent, TrueClock::right}) {
    const DisplayModel shown{.wait = Wait::in_swap, .clock = clock};
    Simulation display{shown};
    display.run(600);
    display.period = 1s;
    display.run(100);
    EXPECT_LT(display.pacer().forecast().period, 20ms);
    display.period = shown.period;
    display.run(10);
    EXPECT_GT(display.run(300).rate, 58);
    EXPECT_LT(display.run(1000).latency, 13ms);
  }
}

TEST(Monitor, BesideAFasterOneKeepsItsOwnPeriod) {
  for (const Wait wait : {Wait::for_callback, Wait::in_swap}) {
    Simulation display{{.reported_rate = 144, .wait = wait}};
    display.run(300);
    int wrong = 0;
    display.on_frame = [&](const auto& plan) {
      wrong += std::chrono::abs(plan.period - display.period) > 20us;
    };
    EXPECT_LT(display.run_for(1min).missed, 0.001);
    EXPECT_EQ(wrong, 0);
  }
}

TEST(Monitor, WithVariableRefreshReturnsToItsTopRateAfterALoad) {
  for (const Wait wait : {Wait::for_callback, Wait::in_swap}) {
    Simulation display{{.variable = true, .wait = wait}};
    display.set_rate(144, 144);
    display.run(1000);
    display.cpu = [] { return 10'300us; };
    display.run(1000);
    display.cpu = [] { return 2ms; };
    display.run_for(1s);
    EXPECT_GT(display.run_for(1s).rate, 142);
  }
}

const std::array<DisplayModel, 4> compositors{
    {{.variable = true, .deadline = 300us},  // sway
     {.clock = TrueClock::right,
      .deadline = 1500us,
      .deadline_jitter = 1ms,
      .jitter = 1ms},                                                                  // mutter
     {.callback = Callback::at_deadline, .clock = TrueClock::right, .deadline = 7ms},  // weston
     {.callback = Callback::at_once, .deadline = 1500us}}};                            // KWin 5

TEST(Compositor, EachOnesDeadlineIsFoundWheneverItsCallbackComes) {
  for (const DisplayModel& model : compositors) {
    expect_near_limit(model, model.clock == TrueClock::right ? 1500us : 2000us);
  }
}

TEST(Compositor, TheLeadNeitherCreepsUpNorShrinksUntilAFrameDrops) {
  for (const DisplayModel& model : compositors) {
    Simulation display{model};
    display.run_for(9s);
    const ms::Duration early = display.run_for(1s).lead;
    EXPECT_LT(display.run_for(10min).missed, 0.0002);
    EXPECT_LT(std::chrono::abs(display.run_for(1s).lead - early), 1ms);
  }
}

TEST(Compositor, ADeadlineThatMovesIsFollowedInBothDirections) {
  Simulation display{{.clock = TrueClock::right, .deadline = 1ms}};
  display.run_for(5s);
  display.deadline = 9ms;
  display.run_for(10s);
  EXPECT_LT(display.run_for(5s).missed, 0.004);
  display.deadline = 1ms;
  display.run_for(6min);
  EXPECT_LT(display.run_for(5s).lead, 5ms);
}

TEST(Compositor, AQueueThatHasFilledIsDrained) {
  for (const Wait wait : {Wait::for_callback, Wait::in_swap}) {
    Simulation display{{.wait = wait, .depth = 2, .clock = TrueClock::right}};
    const ms::Duration lead = display.settled().lead;
    display.extra_deadline = [frame = 0]() mutable { return frame++ == 0 ? 25ms : 0ms; };
    display.run_for(wait == Wait::in_swap ? 20s : 1s);
    EXPECT_LT(display.run(60).lead, lead + 1ms);
  }
}

TEST(DisplayClock, OneThatStopsOrLiesGivesWayToTheNextBest) {
  using ms::ClockKind;
  for (const auto& [wait, clock, best, next] :
       {std::tuple{Wait::for_callback, TrueClock::absent, ClockKind::presentation_feedback,
                   ClockKind::frame_callbacks},
        {Wait::for_callback, TrueClock::frozen, ClockKind::presentation_feedback,
         ClockKind::frame_callbacks},
        {Wait::in_swap, TrueClock::frozen, ClockKind::monitor_vblank, ClockKind::swaps},
        {Wait::in_swap, TrueClock::wrong_rate, ClockKind::monitor_vblank, ClockKind::swaps}}) {
    Simulation display{{.wait = wait, .clock = TrueClock::right}};
    display.run(600);
    EXPECT_EQ(display.pacer().clock_kind(), best);
    display.clock = clock;
    display.run(600);
    EXPECT_EQ(display.pacer().clock_kind(), next);
    EXPECT_LT(display.run(600).latency, 13ms);
  }
}

TEST(SafetyNet, FallsBackWithinASecondAndLaterTriesAgain) {
  Simulation display{{.clock = TrueClock::right}};
  display.run(600);
  // Every other frame needs most of a period, which only the usual loop's queue gives it.
  display.extra_deadline = [frame = 0]() mutable { return ++frame % 2 == 0 ? 25ms : 0ms; };
  const ms::TimePoint start = display.now();
  while (!display.pacer().is_resting() && display.now() - start < 2s) display.run(1);
  EXPECT_LT(display.now() - start, 1s);

  display.extra_deadline = [] { return 0ms; };
  display.run_for(10s);
  EXPECT_FALSE(display.pacer().is_resting());
  EXPECT_LT(display.run(600).latency, 12ms);
}

}  // namespace
