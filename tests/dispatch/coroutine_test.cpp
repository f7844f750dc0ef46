#include "support/served_queue.hpp"

namespace {

ms::Task<int> value(int number) { co_return number; }

ms::Task<std::unique_ptr<std::string>> name_on(ms::Queue queue) {
  co_await queue;
  co_return std::make_unique<std::string>(queue.is_current() ? queue.name() : "elsewhere");
}

ms::Task<> fail_on(ms::Queue queue, std::string message) {
  co_await queue;
  throw std::runtime_error(message);
}

/// Runs a lambda that is a coroutine to its end.
template <class F>
void run_on(const ms::Queue& queue, F coroutine) {
  ms::block_on(queue, coroutine());
}

struct NoteAtEnd {
  ~NoteAtEnd() { journal.add("unwound"); }
  Journal& journal;
};

TEST(Coroutine, HopsAndComesBackFromAChildToItsOwnQueue) {
  const ServedQueue home{"home"};
  const auto other = ms::Queue::serial("other");
  run_on(home.queue(), [&]() -> ms::Task<> {
    const std::string thread{ms::thread_name()};
    const auto name = co_await name_on(other);
    EXPECT_EQ(*name, "other");
    EXPECT_EQ(ms::thread_name(), thread);
    co_await other;
    EXPECT_TRUE(other.is_current());
    EXPECT_FALSE(home.queue().is_current());
    co_await ms::delay(1ms);
    EXPECT_TRUE(other.is_current());
    co_await home.queue();
    EXPECT_EQ(ms::thread_name(), thread);
  });
}

TEST(Coroutine, IsLazyAndStartsOnlyOnce) {
  bool started = false;
  const auto start = [&]() -> ms::Task<> {
    started = true;
    co_return;
  };
  ms::Task<> task = start();
  EXPECT_FALSE(started);
  ms::block_on(ms::global_queue(), std::move(task));
  EXPECT_TRUE(started);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is the mistake under test.
  EXPECT_THROW(ms::block_on(ms::global_queue(), std::move(task)), ms::UsageError);
}

TEST(Coroutine, ExceptionsTravelToTheAwaiterElseToTheHandler) {
  const auto queue = ms::Queue::serial("failing");
  EXPECT_EQ(message_of<std::runtime_error>([&] { ms::block_on(queue, fail_on(queue, "up")); }),
            "up");

  const FailureCapture failures;
  const ms::Scope scope;
  scope.spawn(queue, fail_on(ms::global_queue(), "spawned"));
  scope.wait();
  EXPECT_EQ(failures.text(), "spawned");
}

TEST(Coroutine, AMillionAwaitsNeedNoStack) {
  run_on(ms::global_queue(), []() -> ms::Task<> {
    int sum = 0;
    for (int i = 0; i < 1'000'000; ++i) sum += co_await value(1);
    EXPECT_EQ(sum, 1'000'000);
  });
}

TEST(Coroutine, WhenAllGathersResultsInOrder) {
  const auto home = ms::Queue::serial("home");
  run_on(home, [&]() -> ms::Task<> {
    const auto nothing = []() -> ms::Task<> { co_await ms::delay(1ms); };
    auto [number, name, none] =
        co_await ms::when_all(value(3), name_on(ms::global_queue()), nothing());
    EXPECT_EQ(number, 3);
    EXPECT_EQ(*name, "global");
    EXPECT_TRUE(home.is_current());

    std::vector<ms::Task<std::unique_ptr<std::string>>> tasks;
    tasks.reserve(100);
    for (int i = 0; i < 100; ++i) tasks.push_back(name_on(ms::Queue::serial(std::to_string(i))));
    const auto names = co_await ms::when_all(std::move(tasks));
    for (std::size_t i = 0; i < 100; ++i) EXPECT_EQ(*names.at(i), std::to_string(i));
    const auto empty = co_await ms::when_all(std::vector<ms::Task<int>>{});
    EXPECT_TRUE(empty.empty());
  });
}

TEST(Coroutine, WhenAllWaitsForAllAndRethrowsTheFirst) {
  const LogCapture log;
  const auto all = ms::when_all<void, void>;
  EXPECT_EQ(message_of<std::runtime_error>([&] {
              ms::block_on(ms::global_queue(), all(fail_on(ms::global_queue(), "one"),
                                                   fail_on(ms::global_queue(), "two")));
            }),
            "one");
  EXPECT_TRUE(contains(log.text(), "two"));
}

TEST(Coroutine, StoppingUnwindsADelayAtOnceAndIsNoFailure) {
  const FailureCapture failures;
  const auto queue = ms::Queue::serial("waiting");
  Journal journal;
  {
    const ms::Scope scope;
    scope.spawn(queue, [&journal, kept = std::string(100, 'x')]() -> ms::Task<> {
      const NoteAtEnd note{journal};
      const std::stop_token token = co_await ms::this_stop_token();
      journal.add(std::to_string(kept.size()));
      try {
        co_await ms::delay(24h);
      } catch (const ms::Cancelled&) {
        journal.add(token.stop_requested() ? "stopped" : "not stopped");
        throw;
      }
    });
    queue.sync([] {});
  }
  EXPECT_EQ(journal.text(), "100 stopped unwound");
  EXPECT_EQ(failures.text(), "");
}

TEST(Coroutine, AQueueThatEndsUnwindsWhatWaitsOnIt) {
  Journal journal;
  const auto start = ms::Queue::serial("start");
  const ms::Scope scope;
  const auto go_to = [&](ms::Queue queue) -> ms::Task<> {
    const NoteAtEnd note{journal};
    co_await queue;
    journal.add("resumed");
  };
  std::optional<ms::PinnedQueue> pinned{std::in_place, "ending", std::make_shared<ms::Wakeup>()};
  const ms::Queue ending = pinned->queue();
  scope.spawn(start, go_to(ending));
  start.sync([] {});
  pinned.reset();
  scope.spawn(start, go_to(ending));
  scope.wait();
  EXPECT_EQ(journal.text(), "unwound unwound");
}

TEST(Coroutine, NeverResumesIntoAnOwnerThatHasGone) {
  struct Owner {
    ms::Task<> work(ms::Queue a, ms::Queue b) {
      for (;;) {
        co_await a;
        ++*count;
        co_await ms::when_all(name_on(b), value(1));
        co_await b;
        co_await ms::delay(10us);
        ++*count;
      }
    }
    std::unique_ptr<std::atomic<int>> count = std::make_unique<std::atomic<int>>(0);
    ms::Scope scope;
  };
  const ServedQueue pinned{"pinned"};
  for (int round = 0; round < 200; ++round) {
    const auto owner = std::make_unique<Owner>();
    for (int i = 0; i < 4; ++i) {
      owner->scope.spawn(ms::global_queue(), owner->work(pinned.queue(), ms::global_queue()));
    }
    ASSERT_TRUE(eventually([&] { return *owner->count >= round % 20; }));
  }
}

TEST(Coroutine, TwoThatHopForEverStarveNoQueue) {
  const ms::Scope scope;
  for (unsigned i = 0; i < 2 * ms::worker_count(); ++i) {
    scope.spawn(ms::global_queue(), []() -> ms::Task<> {
      const std::array queues{ms::Queue::serial("ping"), ms::Queue::serial("pong")};
      for (std::size_t turn = 0;; ++turn) co_await queues[turn % 2];
    });
  }
  const ms::Group other;
  other.async(ms::Queue::serial("other"), [] {});
  EXPECT_TRUE(other.wait_for(patience));
}

TEST(Coroutine, AScopeThatEndsOnItsCoroutinesOwnQueueUnwindsThemFirst) {
  const auto queue = ms::Queue::serial("actor");
  const auto other = ms::Queue::serial("other");
  Journal journal;
  auto scope = std::make_unique<ms::Scope>();
  std::atomic<int> started = 0;
  for (const ms::Queue& home : {queue, other}) {
    scope->spawn(home, [&]() -> ms::Task<> {
      const NoteAtEnd note{journal};
      ++started;
      co_await ms::delay(1h);
    });
  }
  ASSERT_TRUE(eventually([&] { return started == 2; }));
  queue.sync([&] {
    scope.reset();
    EXPECT_EQ(journal.text(), "unwound unwound");
  });
}

TEST(Coroutine, MayDestroyItsOwnScope) {
  auto scope = std::make_unique<ms::Scope>();
  const auto queue = ms::Queue::serial("actor");
  Latch destroyed;
  queue.sync([&] {
    scope->spawn(queue, [&]() -> ms::Task<> {
      co_await ms::delay(1ms);
      scope.reset();
      destroyed.open();
    });
  });
  destroyed.wait();
  queue.sync([] {});
}

TEST(Coroutine, BlockingOnTheCallersOwnQueueThrows) {
  const auto queue = ms::Queue::serial("own");
  EXPECT_THROW(queue.sync([&] { return ms::block_on(ms::global_queue(), name_on(queue)); }),
               ms::DeadlockError);
  queue.sync([] {});
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine takes its parameters by value.
ms::Task<int> descend(int depth, std::function<ms::Task<>()> at_bottom) {
  if (depth == 0) {
    co_await at_bottom();
    co_return 0;
  }
  ms::Task<int> below = descend(depth - 1, at_bottom);
  if (depth % 2 == 0) co_return 1 + co_await std::move(below);
  const auto [first, second] = co_await ms::when_all(std::move(below), value(1));
  co_return first + second;
}

TEST(Coroutine, AChainOfAHundredThousandNeedsNoStackDownOrUp) {
  const auto queue = ms::Queue::serial("deep");
  EXPECT_EQ(ms::block_on(queue, descend(100'000, []() -> ms::Task<> { co_return; })), 100'000);
  EXPECT_EQ(ms::block_on(queue, descend(100'000, []() -> ms::Task<> { co_await ms::delay(1ms); })),
            100'000);
}

TEST(Coroutine, ADeepChainUnwindsWhenItsQueueHasEnded) {
  std::optional<ms::PinnedQueue> pinned{std::in_place, "ending", std::make_shared<ms::Wakeup>()};
  const ms::Scope scope;
  scope.spawn(pinned->queue(), []() -> ms::Task<> {
    ms::Task<int> chain = descend(50'000, []() -> ms::Task<> { co_await ms::delay(1h); });
    co_await std::move(chain);
  });
  pinned->serve(1h);
  pinned.reset();
  EXPECT_FALSE(scope.empty());
  scope.stop();
  EXPECT_TRUE(scope.empty());
}

TEST(Coroutine, WhenAllStartsEachChildUpToItsFirstSuspensionBeforeTheNext) {
  Journal journal;
  const auto note = [&](std::string name) -> ms::Task<> { co_return journal.add(name); };
  const auto nested = [&]() -> ms::Task<> {
    ms::Task<> a = note("a");
    ms::Task<> b = note("b");
    co_await ms::when_all(std::move(a), std::move(b));
    journal.add("c");
  };
  ms::block_on(ms::global_queue(), ms::when_all(nested(), note("d")));
  EXPECT_EQ(journal.text(), "a b c d");
}

TEST(Coroutine, AScopeOfManyEndsOnTheirOwnQueue) {
  const auto queue = ms::Queue::serial("actor");
  auto scope = std::make_unique<ms::Scope>();
  const auto token = std::make_shared<int>();
  for (int i = 0; i < 40'000; ++i) {
    scope->spawn(queue, [token]() -> ms::Task<> { co_await ms::delay(1h); });
  }
  queue.sync([&] {
    scope.reset();
    EXPECT_EQ(token.use_count(), 1);
  });
}

}  // namespace
