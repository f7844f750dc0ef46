#include "support/support.hpp"
#include "timing/simulated_display.hpp"

// The least mean latency is half a period plus the work. The usual loop's is two and a half.
namespace {

constexpr std::array both_waits{Wait::for_callback, Wait::in_swap};

TEST(Pacer, ComesWithinAMillisecondOfTheLimitAtEveryRate) {
  for (const double hertz : {59.94, 60.0, 75.0, 144.0, 240.0, 360.0}) {
    Simulation display;
    display.set_rate(hertz, std::round(hertz));
    display.cpu = [] { return 1ms; };
    const auto result = display.settled();
    EXPECT_LT(result.missed, 0.001) << hertz;
    EXPECT_LT(result.latency, display.period / 2 + 2ms) << hertz;
  }
}

TEST(Pacer, FromSwapReturnsDrainsAnyDriversQueueAndRepeatsNoFrame) {
  for (const double hertz : {59.94, 144.0, 360.0}) {
    for (const std::size_t depth : {0U, 1U, 2U, 3U}) {
      SCOPED_TRACE(fmt::format("{} Hz, depth {}", hertz, depth));
      Simulation display{{.wait = Wait::in_swap, .depth = depth}};
      display.set_rate(hertz, std::round(hertz));
      display.cpu = [] { return 700us; };
      const auto result = display.settled();
      EXPECT_LT(result.missed, 0.0003);
      EXPECT_LT(result.latency, display.period * 0.65 + 2ms);
    }
  }
}

TEST(Pacer, TurnedOffItIsTheUsualLoop) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.just_in_time = false;
    const auto result = display.settled();
    EXPECT_NEAR(result.latency / (display.period * 1.0), 2.5, 0.02);
    EXPECT_GT(result.predicted, 0.99);
  }
}

TEST(Pacer, CountsTheGpusShare) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.gpu = 6ms;
    const auto result = display.settled();
    EXPECT_LT(result.missed, 0.001);
    EXPECT_LT(result.latency, display.period / 2 + 10ms);
  }
}

TEST(Pacer, KeepsTheFullRateWhereCpuAndGpuMustOverlap) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.cpu = [] { return 11ms; };
    display.gpu = 11ms;
    EXPECT_LT(display.settled().missed, 0.01);
  }
}

TEST(Pacer, LearnsADeadlineThatLiesBeforeTheRefresh) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.deadline = 7ms;
    const auto result = display.settled();
    EXPECT_LT(result.missed, 0.005);
    EXPECT_LT(result.latency, display.period / 2 + 11ms);
  }
}

TEST(Pacer, UnderAnyLoadMissesHardlyMoreThanTheUsualLoopAndIsNoSlower) {
  using Load = std::function<ms::Duration(std::mt19937&)>;
  const std::vector<std::pair<const char*, Load>> loads{
      {"8 ms", [](auto&) { return 8ms; }},
      {"14 ms", [](auto&) { return 14ms; }},
      {"16 ms", [](auto&) { return 16ms; }},
      {"20 ms", [](auto&) { return 20ms; }},
      {"27 ms", [](auto&) { return 27ms; }},
      {"random", [](auto& random) { return 1ms + random() % 12'000 * 1us; }},
      {"spikes in 200", [](auto& random) { return random() % 200 == 0 ? 12ms : 2ms; }},
      {"spikes in 100", [](auto& random) { return random() % 100 == 0 ? 12ms : 2ms; }},
      {"long spikes in 30", [](auto& random) { return random() % 30 == 0 ? 24ms : 2ms; }}};
  for (const Wait wait : both_waits) {
    for (const auto& [name, load] : loads) {
      SCOPED_TRACE(fmt::format("{}, wait {}", name, static_cast<int>(wait)));
      const auto run = [&, &cost = load](bool just_in_time) {
        std::mt19937 random{3};
        Simulation display{{.wait = wait}};
        display.just_in_time = just_in_time;
        display.cpu = [&] { return cost(random); };
        return display.settled();
      };
      const auto ours = run(true);
      const auto usual = run(false);
      EXPECT_LT(ours.missed, usual.missed + 0.01);
      EXPECT_LT(ours.latency, usual.latency + 300us);
    }
  }
}

TEST(Pacer, FollowsASuddenLoadWithinAFewFramesAndRecovers) {
  Simulation display;
  display.run(1000);
  display.cpu = [] { return 10ms; };
  EXPECT_LT(display.run(100).missed, 0.035);
  display.cpu = [] { return 2ms; };
  EXPECT_LT(display.settled().latency, 11700us);
}

TEST(Pacer, HoldsTheTopRateOfAVariableDisplayAndAddsNoWaitBelowIt) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.variable = true;
    display.set_rate(144, 144);
    const auto fast = display.settled();
    EXPECT_LT(fast.missed, 0.005);
    EXPECT_LT(fast.latency, display.period * 1.2);

    display.cpu = [] { return 10ms; };
    display.run(100);
    const ms::TimePoint start = display.now();
    display.run(1000);
    EXPECT_LT(display.now() - start, 1000 * 10'100us);
  }
}

TEST(Pacer, OnAVariableDisplayASpikeCostsNoMoreThanItsOverrun) {
  for (const ms::Duration spike : {6ms, 9ms, 12ms, 15ms, 22ms}) {
    Simulation display;
    display.variable = true;
    display.deadline = 200us;
    display.settled();
    display.cpu = [&, frame = 0]() mutable { return frame++ == 0 ? spike : 2ms; };
    const double missed = display.run(20).missed;
    EXPECT_LT(20 / (1 - missed) - 20, (spike - 2ms) / (display.period * 1.0)) << spike.count();
  }
}

TEST(Pacer, FollowsAMoveToAnotherMonitor) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.cpu = [] { return 1ms; };
    for (const double hertz : {60.0, 144.0, 60.0, 120.0, 60.0, 75.0}) {
      SCOPED_TRACE(fmt::format("{} Hz, wait {}", hertz, static_cast<int>(wait)));
      // Wayland does not say which monitor it is, so there the hint stays that of the fastest.
      display.set_rate(hertz, wait == Wait::for_callback ? 144 : hertz);
      const auto result = display.settled();
      EXPECT_LT(result.missed, 0.002);
      EXPECT_LT(result.latency, display.period * 0.65 + 2500us);
    }
  }
}

TEST(Pacer, ResumesAtOnceAfterASuspendOfAnHour) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.run(1000);
    display.suspend(1h);
    const ms::TimePoint woken = display.now();
    display.run(10);
    EXPECT_LT(display.now() - woken, 12 * display.period);
    const auto result = display.run(1000);
    EXPECT_LT(result.missed, 0.003);
    EXPECT_LT(result.latency, 13ms);
  }
}

TEST(Pacer, FallsBackToTheMonitorsRateWhereTheSwapDoesNotBlock) {
  for (const int frames_that_block : {0, 500}) {
    Simulation display{{.wait = Wait::in_swap}};
    if (frames_that_block > 0) display.run(frames_that_block);
    display.wait = Wait::never;
    const ms::TimePoint start = display.now();
    display.run(6000);
    EXPECT_NEAR(ms::to_seconds(display.now() - start), 100, 1.5);
  }
}

TEST(Pacer, AClockThatKnowsThePeriodNeedsNoHint) {
  Simulation display{{.clock = TrueClock::right}};
  display.set_rate(59.94, 144);
  display.run(60);
  const auto result = display.run(1000);
  EXPECT_LT(result.missed, 0.001);
  EXPECT_LT(result.latency, display.period / 2 + 3ms);
}

TEST(FrameSchedule, HoldsALimitBelowTheDisplaysRateAndThirtyWhileHidden) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    const auto rate = [&] {
      display.run(100);
      const ms::TimePoint start = display.now();
      display.run(600);
      return 600 / ms::to_seconds(display.now() - start);
    };
    display.frame_rate = 24;
    EXPECT_NEAR(rate(), 24, 0.05);
    display.frame_rate.reset();
    display.visible = false;
    EXPECT_NEAR(rate(), 30, 0.05);
    display.visible = true;
    EXPECT_NEAR(rate(), 60, 0.2);
    EXPECT_LT(display.settled().latency, 13ms);
  }
}

TEST(FrameSchedule, CountsNoMissesWhileHiddenAndAllThoseOfASlowProgram) {
  for (const TrueClock clock : {TrueClock::absent, TrueClock::right}) {
    Simulation display{{.clock = clock}};
    display.run(600);
    display.reported_misses = 0;
    for (const bool visible : {false, true}) {
      display.visible = visible;
      display.run(100);
    }
    EXPECT_LE(display.reported_misses, 1U);

    Simulation slow{{.clock = clock}};
    slow.cpu = [] { return 40ms; };
    slow.run(100);
    EXPECT_NEAR(static_cast<double>(slow.reported_misses), 140, 8);
  }
}

TEST(FrameSchedule, ALimitJustBelowTheDisplaysRateHolds) {
  Simulation display{{.clock = TrueClock::right}};
  display.frame_rate = 59;
  EXPECT_NEAR(display.settled().rate, 59, 0.01);
  EXPECT_EQ(display.pacer().forecast().period, display.period);
}

TEST(FrameSchedule, CountsTheRefreshesThatASlowFrameMisses) {
  for (const Wait wait : both_waits) {
    Simulation display{{.wait = wait}};
    display.settled();
    display.reported_misses = 0;
    display.cpu = [frame = 0]() mutable { return frame++ == 0 ? 45ms : 2ms; };
    const double missed = display.run(50).missed;
    EXPECT_GE(display.reported_misses, 2U);
    EXPECT_EQ(display.reported_misses, std::llround(50 / (1 - missed) - 50));
  }
}

}  // namespace
