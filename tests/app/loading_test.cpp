#include "support/script.hpp"
#include "timing/loading_budget.hpp"

namespace {

class Loading : public EveryMode {};
IN_EVERY_MODE(Loading);

TEST_P(Loading, FramesAreDrawnBetweenItsTasksWhichRunInOrder) {
  for (const double frame_rate : {0, 500}) {
    ms::Options options = plain();
    options.frame_rate = frame_rate;
    Script app{options};
    std::atomic<int> draws = 0;
    std::vector<int> draws_at_task;
    for (std::size_t task = 0; task < 20; ++task) {
      app.loading_queue().async([&, task](ms::Gpu& gpu) {
        EXPECT_EQ(&gpu.window(), &app.window());
        EXPECT_EQ(draws_at_task.size(), task);
        draws_at_task.push_back(draws);
        std::this_thread::sleep_for(5ms);
      });
    }
    app.loading_queue().async([&] { app.quit(); });
    app.update = [&](ms::Frame& frame) { frame.draw([&] { ++draws; }); };
    app.run();
    EXPECT_GE(draws_at_task.at(19) - draws_at_task.at(0), 3);
  }
}

TEST_P(Loading, ItNeedsNoFrameAndAHookMayWaitForIt) {
  ms::Options options = plain();
  options.on_demand = true;
  Script app{options};
  app.update = [&](ms::Frame&) { EXPECT_EQ(app.loading_queue().sync([] { return 4; }), 4); };
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return app.statistics().frames == 1; }));
    EXPECT_EQ(app.loading_queue().sync([] { return 5; }), 5);
    EXPECT_EQ(app.statistics().frames, 1U);
  });
}

TEST_P(Loading, ABusyGlQueueCannotStarveItOrWaitForIt) {
  ms::Options options = plain();
  options.on_demand = true;
  Script app{options};
  app.spawn([&]() -> ms::Task<> {
    co_await app.gl_queue();
    EXPECT_THROW(app.loading_queue().sync([] {}), ms::DeadlockError);
    for (int turn = 0;; ++turn) {
      if (turn == 1000) app.loading_queue().async([&] { app.quit(4); });
      co_await app.gl_queue();
    }
  });
  EXPECT_EQ(app.run(), 4);
}

TEST_P(Loading, WhatItHasAcceptedRunsBeforeTheEnd) {
  Script app{for_frames(1)};
  int ran = 0;
  app.detach = [&] {
    for (int task = 0; task < 100; ++task) app.loading_queue().async([&] { ++ran; });
  };
  app.run();
  EXPECT_EQ(ran, 100);
  EXPECT_FALSE(app.loading_queue().async([] {}));
}

TEST(LoadingBudget, ATaskStartsOnlyIfItIsLikelyToEndBeforeTheFrame) {
  ms::detail::LoadingBudget budget;
  const ms::TimePoint now{1h};
  budget.ran(5ms);
  EXPECT_EQ(budget.next_start(now, now + 6ms), now);
  EXPECT_GT(budget.next_start(now, now + 4ms), now + 4ms);
  EXPECT_EQ(budget.next_start(now, ms::never), now);
  budget.frame_began(now);
  EXPECT_GT(budget.next_start(now + 50ms, ms::never), now + 50ms);
  budget.frame_ended({.period = 16ms}, true);
  budget.ran(7ms);
  EXPECT_EQ(budget.next_start(now, now + 1ms), now);
  budget.ran(2ms);
  EXPECT_GT(budget.next_start(now, now + 1ms), now);
}

}  // namespace
