#include <mainspring/timing/frame_limiter.hpp>
#include <random>

#include "support/support.hpp"
#include "timing/frame_clock.hpp"
#include "timing/recent.hpp"

namespace {

TEST(Cadence, IsAsExactAfterAYearAsAtTheStart) {
  const ms::Cadence cadence{60};
  const std::int64_t year = std::int64_t{60} * 3600 * 24 * 365;
  for (const std::int64_t tick : {0, 1, 2, 59, 61}) {
    EXPECT_EQ(cadence.time_of(year + tick), 24h * 365 + cadence.time_of(tick));
    EXPECT_EQ(cadence.tick_at(cadence.time_of(year + tick)), year + tick);
    EXPECT_EQ(cadence.tick_at(cadence.time_of(year + tick) - 1ns), year + tick - 1);
  }
  EXPECT_EQ(cadence.period(), 16'666'667ns);
  EXPECT_EQ(ms::Cadence{59.94}.time_of(5994), 100s);
}

TEST(Cadence, RefusesARateThatIsNone) {
  for (const double rate : {0.0, -1.0, 1e9, std::nan("")}) {
    EXPECT_THROW(ms::Cadence{rate}, ms::UsageError);
  }
}

TEST(FrameLimiter, KeepsItsGridThroughLateFramesAndSkipsWhatPassed) {
  ms::FrameLimiter limiter{100};
  const ms::TimePoint start{5s};
  limiter.take(limiter.next(start));
  EXPECT_EQ(limiter.next(start + 3ms), start + 10ms);
  EXPECT_EQ(limiter.next(start + 14ms), start + 10ms);
  limiter.take(start + 10ms);
  EXPECT_EQ(limiter.next(start + 15ms), start + 20ms);
  EXPECT_EQ(limiter.next(start + 1h + 7ms), start + 1h);
}

TEST(FrameLimiter, NeverReturnsBeforeItsSlot) {
  ms::FrameLimiter limiter{1000};
  const ms::TimePoint first = limiter.wait();
  for (int i = 0; i < 30; ++i) {
    const ms::TimePoint slot = limiter.wait();
    EXPECT_GE(ms::Clock::now(), slot);
    EXPECT_EQ((slot - first) % 1ms, 0ms);
  }
}

TEST(FrameClock, RemovesJitterAndStillKeepsRealTime) {
  const ms::Duration period = 16'666'667ns;
  const ms::Duration true_period = 16'683'350ns;  // 59.94 Hz, where it believes 60.
  std::mt19937 random{1};
  ms::detail::FrameClock clock;
  ms::Duration before{};
  for (int frame = 1; frame < 200'000; ++frame) {
    const ms::Duration real = frame * true_period + ms::Duration{random() % 3'000'000};
    const ms::Duration time = clock.advance(real, period);
    ASSERT_LT(std::chrono::abs(time - std::exchange(before, time) - true_period), 120us);
    ASSERT_LT(std::chrono::abs(time - real), period / 3);
  }
}

TEST(FrameClock, PassesOnAStallAndNeverRunsBackwards) {
  ms::detail::FrameClock clock;
  EXPECT_EQ(clock.advance(1h + 5ms, 10ms), 1h + 5ms);
  EXPECT_EQ(clock.advance(1h, 10ms), 1h + 5ms);
  EXPECT_EQ(clock.advance(1h + 6ms, {}), 1h + 6ms);
}

TEST(FrameClock, FollowsThePicturesWhenTheLeadChanges) {
  ms::detail::FrameClock clock;
  ms::Duration before{};
  ms::Duration start{};
  for (int frame = 0; frame < 400; ++frame) {
    start = frame * 10ms - (frame > 20 ? 7ms : 0ms);
    const ms::Duration time = clock.advance(start, 10ms, ms::TimePoint{1s + frame * 10ms});
    EXPECT_TRUE(frame == 0 || std::chrono::abs(time - before - 10ms) <= 100us) << frame;
    before = time;
  }
  EXPECT_LT(std::chrono::abs(before - start), 10us);
}

TEST(Statistics, AFigureWithNoSamplesPrintsAsNone) {
  const std::string text = to_string(ms::FrameStatistics{.frame = {.p50 = 2ms, .samples = 1}});
  EXPECT_TRUE(contains(text, "frame                2.00"));
  EXPECT_TRUE(contains(text, "input to picture     none"));
  EXPECT_TRUE(contains(text, "clock: none\n"));
}

TEST(Recent, GivesPercentilesOfItsLastSamples) {
  ms::detail::Recent<1000> recent;
  for (int i = -500; i <= 1000; ++i) recent.add(i * 1ms);
  const ms::Percentiles times = recent.percentiles();
  EXPECT_EQ((std::array{times.p50, times.p95, times.p99, times.worst, times.last}),
            (std::array<ms::Duration, 5>{500ms, 950ms, 990ms, 1000ms, 1000ms}));
}

}  // namespace
