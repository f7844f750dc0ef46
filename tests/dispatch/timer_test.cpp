#include "support/served_queue.hpp"

namespace {

class ManualTimers : public testing::Test {
 protected:
  void advance_to(ms::Duration time) {
    clock.advance_to(ms::TimePoint{time});
    pinned.serve(1h);
  }

  ms::ManualClock clock;
  ms::PinnedQueue pinned{"timed", std::make_shared<ms::Wakeup>()};
  const ms::Queue& queue = pinned.queue();
};

TEST_F(ManualTimers, FireInOrderAndNeverEarly) {
  Journal journal;
  queue.after(2s, [&] { journal.add("b"); });
  queue.after(2s, [&] { journal.add("c"); });
  queue.after(1s, [&] { journal.add("a"); });
  queue.after(-1s, [&] { journal.add("now"); });
  queue.after(ms::Duration::max(), [&] { journal.add("never"); });
  advance_to(1s - 1ns);
  EXPECT_EQ(journal.text(), "now");
  advance_to(24h);
  EXPECT_EQ(journal.text(), "now a b c");
}

TEST_F(ManualTimers, RepeatOnTheirGridAndSkipMissedTicks) {
  int runs = 0;
  queue.every(10ms, [&] { ++runs; });
  advance_to(13ms);
  EXPECT_EQ(clock.next_timer(), ms::TimePoint{20ms});
  advance_to(1h + 4ms);
  EXPECT_EQ(clock.next_timer(), ms::TimePoint{1h + 10ms});
  EXPECT_EQ(runs, 2);
  EXPECT_THROW(queue.every(0ms, [] {}), ms::UsageError);
}

TEST_F(ManualTimers, CancelFreesTheCapturesAndStopsEvenAPostedRun) {
  const auto token = std::make_shared<int>(0);
  const ms::Timer timer = queue.after(1s, [token] { ++*token; });
  clock.advance_to(ms::TimePoint{1s});
  EXPECT_TRUE(timer.cancel());
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_FALSE(timer.cancel());
  advance_to(2s);
  EXPECT_EQ(*token, 0);
}

TEST_F(ManualTimers, ATimerMayCancelItself) {
  int runs = 0;
  ms::Timer timer;
  timer = queue.every(1s, [&] {
    if (++runs == 2) timer.cancel();
  });
  for (const auto time : {1s, 2s, 3s}) advance_to(time);
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(clock.next_timer(), ms::never);
}

TEST_F(ManualTimers, EndWithTheirScopeOrTheirQueue) {
  const ms::Scope scope;
  scope.every(queue, 1s, [] { ADD_FAILURE(); });
  EXPECT_FALSE(scope.empty());
  scope.stop();
  EXPECT_TRUE(scope.empty());
  scope.after(queue, 1s, [] { ADD_FAILURE(); });
  EXPECT_TRUE(scope.empty());

  queue.every(1s, [] { ADD_FAILURE(); });
  pinned.close();
  advance_to(5s);
  EXPECT_EQ(clock.next_timer(), ms::never);
}

TEST(Timer, NeverRunsEarlyOnTheRealClock) {
  std::atomic<int> punctual = 0;
  for (int i = 0; i < 50; ++i) {
    const ms::Duration delay = i * 130us;
    ms::global_queue().after(delay, [&punctual, due = ms::Clock::now() + delay] {
      punctual += ms::Clock::now() >= due ? 1 : 1000;
    });
  }
  EXPECT_TRUE(eventually([&] { return punctual >= 50; }));
  EXPECT_EQ(punctual, 50);
}

TEST(Timer, CancellingAsItFiresEitherStopsItOrLetsItRun) {
  const auto token = std::make_shared<std::atomic<int>>(0);
  int stopped = 0;
  for (int i = 0; i < 2000; ++i) {
    const ms::Timer timer = ms::global_queue().after(50us, [token] { ++*token; });
    const ms::TimePoint moment = ms::Clock::now() + (i % 100) * 1us;
    while (ms::Clock::now() < moment) std::this_thread::yield();
    if (timer.cancel()) ++stopped;
  }
  EXPECT_TRUE(eventually([&] { return token.use_count() == 1; }));
  EXPECT_EQ(*token + stopped, 2000);
}

TEST(Scope, StoppingDropsUnstartedTasksAndTheDestructorWaitsForRunningOnes) {
  const auto queue = ms::Queue::serial("scoped");
  Latch started;
  bool finished = false;
  {
    const ms::Scope scope;
    scope.async(queue, [&, token = scope.stop_token()] {
      started.open();
      finished = eventually([&] { return token.stop_requested(); });
    });
    scope.async(queue, [] { ADD_FAILURE(); });
    started.wait();
  }
  EXPECT_TRUE(finished);
}

TEST(Scope, MayBeDestroyedOnTheQueueThatHoldsItsTasks) {
  const auto queue = ms::Queue::serial("actor");
  auto scope = std::make_unique<ms::Scope>();
  queue.sync([&] {
    scope->async(queue, [&] { scope.reset(); });
    scope->async(queue, [] { ADD_FAILURE(); });
  });
  EXPECT_TRUE(queue.sync([&] { return scope == nullptr; }));
}

TEST(Scope, MayBeOwnedByTheCapturesOfItsOwnTimer) {
  auto scope = std::make_shared<ms::Scope>();
  const std::weak_ptr<ms::Scope> alive = scope;
  const ms::Timer timer = scope->after(ms::global_queue(), 1h, [scope] {});
  scope.reset();
  EXPECT_TRUE(timer.cancel());
  EXPECT_TRUE(alive.expired());
}

TEST(ManualClock, ATimerThatIsUnderWayEndsWithIt) {
  ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  const ms::Scope scope;
  {
    ms::ManualClock clock;
    scope.every(pinned.queue(), 1s, [] {});
    clock.advance_to(ms::TimePoint{1s});
  }
  pinned.serve();
  EXPECT_TRUE(scope.empty());
}

TEST(ManualClock, StopsAtEachTimerAndGetsPastOneThatNeverWaits) {
  ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  ms::ManualClock clock;
  int ticks = 0;
  pinned.queue().every(1ms, [&] { ++ticks; });
  const auto serve = [&] { pinned.serve(1h); };
  clock.advance_to(ms::TimePoint{16ms}, serve);
  EXPECT_EQ(ticks, 16);
  std::function<void()> again = [&] { pinned.queue().after(0s, again); };
  again();
  clock.advance_to(ms::TimePoint{32ms}, serve);
  EXPECT_EQ(ticks, 32);
}

TEST(Timer, EqualDelaysRunInTheOrderThatTheyWereSet) {
  const auto queue = ms::Queue::serial("timers");
  const ms::Scope scope;
  int last = -1;
  int swapped = 0;
  for (int i = 0; i < 10'000; ++i) {
    scope.after(queue, 1ms, [&, i] { swapped += i < std::exchange(last, i) ? 1 : 0; });
    for (const ms::TimePoint next = ms::Clock::now() + 5us; ms::Clock::now() < next;) {
    }
  }
  scope.wait();
  EXPECT_EQ(swapped, 0);
}

}  // namespace
