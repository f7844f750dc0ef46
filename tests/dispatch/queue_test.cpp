#include <array>
#include <numeric>
#include <set>

#include "support/served_queue.hpp"

namespace {

TEST(Queue, SerialRunsInOrderOneAtATime) {
  const auto queue = ms::Queue::serial("ordered");
  std::vector<int> seen;
  for (int i = 0; i < 20'000; ++i) queue.async([&seen, i] { seen.push_back(i); });
  std::vector<int> expected(20'000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(queue.sync([&] { return seen; }), expected);
  EXPECT_EQ(queue.name(), "ordered");
}

TEST(Queue, TakesCapturesOfEveryKindAndDestroysEachOnce) {
  struct alignas(128) Aligned {
    int value = 4;
  };
  for (const auto& queue : {ms::Queue::serial("s"), ms::Queue::concurrent("c")}) {
    const auto token = std::make_shared<int>();
    const std::string constant(100, 'x');  // A const capture has no nothrow move.
    std::atomic<int> sum = 0;
    const ms::Group group;
    group.async(queue, [&, token, only = std::make_unique<int>(1)] { sum += *only; });
    group.async(queue, [&, token, big = std::array<int, 100>{2}] { sum += big[0]; });
    group.async(queue, [&, token, huge = std::array<int, 5000>{8}] { sum += huge[0]; });
    group.async(queue, [&, token, constant] { sum += static_cast<int>(constant.size()); });
    group.async(queue, [&, token, aligned = Aligned{}] {
      if (reinterpret_cast<std::uintptr_t>(&aligned) % 128 == 0) sum += aligned.value;
    });
    group.wait();
    EXPECT_EQ(sum, 115);
    EXPECT_EQ(token.use_count(), 1);
  }
}

TEST(Queue, SyncGivesValuesReferencesAndExceptions) {
  const ServedQueue pinned{"pinned"};
  for (const auto& queue : {ms::Queue::serial("s"), ms::Queue::concurrent("c"), pinned.queue()}) {
    int target = 0;
    EXPECT_EQ(*queue.sync([] { return std::make_unique<int>(7); }), 7);
    EXPECT_EQ(&queue.sync([&]() -> int& { return target; }), &target);
    EXPECT_THROW(queue.sync([] { throw std::range_error("x"); }), std::range_error);
    EXPECT_THROW(queue.barrier_sync([] { throw std::range_error("x"); }), std::range_error);
    EXPECT_TRUE(queue.sync([&] { return queue.is_current(); }));
    EXPECT_FALSE(queue.is_current());
  }
}

TEST(Queue, WorkOutlivesTheLastHandle) {
  Latch gate;
  std::atomic<int> ran = 0;
  for (const auto make : {ms::Queue::serial, ms::Queue::concurrent}) {
    const auto queue = make("short-lived", ms::Priority::normal);
    queue.barrier_async([&] { gate.wait(); });
    for (int i = 0; i < 1000; ++i) queue.async([&] { ++ran; });
  }
  gate.open();
  EXPECT_TRUE(eventually([&] { return ran == 2000; }));
}

TEST(Queue, ATaskMayDestroyTheHandleThatPostedIt) {
  std::atomic<int> ran = 0;
  for (int i = 0; i < 2000; ++i) {
    auto* const queue =
        new ms::Queue{i % 2 == 0 ? ms::Queue::serial("s") : ms::Queue::concurrent("c")};
    queue->async([&ran, queue] {
      delete queue;
      ++ran;
    });
  }
  EXPECT_TRUE(eventually([&] { return ran == 2000; }));
}

TEST(Queue, ConcurrentStrandsNoTaskBehindABlockedOne) {
  const auto queue = ms::Queue::concurrent("side by side", ms::Priority::blocking);
  std::atomic<int> arrived = 0;
  const ms::Group group;
  for (int i = 0; i < 20; ++i) {
    group.async(queue, [&] {
      ++arrived;
      EXPECT_TRUE(eventually([&] { return arrived == 20; }));
    });
  }
  group.wait();
}

TEST(Queue, ABarrierRunsAloneBetweenItsNeighbours) {
  const auto queue = ms::Queue::concurrent("readers");
  int version = 0;  // Plain, so that ThreadSanitizer checks the exclusion.
  std::atomic<int> reads = 0;
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < 50; ++i) {
      queue.async([&, round] {
        if (version == round) ++reads;
      });
    }
    queue.barrier_async([&] { version += reads == 50 * (version + 1) ? 1 : 1000; });
  }
  EXPECT_EQ(queue.sync([&] { return version; }), 200);
}

TEST(Queue, AnExceptionThatNothingWaitsForReachesTheHandler) {
  const FailureCapture failures;
  const auto queue = ms::Queue::serial("failing");
  queue.async([] { throw std::runtime_error("first"); });
  queue.async([] { throw 42; });
  queue.async([] { throw ms::Cancelled{}; });
  queue.sync([] {});
  EXPECT_EQ(failures.text(), "first an exception that is not a std::exception");
}

TEST(Queue, WithNoHandlerAnExceptionIsLogged) {
  const LogCapture log;
  const auto queue = ms::Queue::serial("failing");
  queue.async([] { throw std::runtime_error("lost?"); });
  queue.sync([] {});
  EXPECT_TRUE(contains(log.text(), "A task failed: lost?"));
}

TEST(PinnedQueue, RunsOnlyWhenServedAndOnlyWhatCameBefore) {
  ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  int runs = 0;
  std::function<void()> repost = [&] {
    ++runs;
    pinned.queue().async(repost);
  };
  pinned.queue().async(repost);
  EXPECT_EQ(runs, 0);
  EXPECT_TRUE(pinned.serve(1h));
  EXPECT_EQ(runs, 1);
}

TEST(PinnedQueue, SyncFromItsOwnThreadRunsTheBacklogFirst) {
  const ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  Journal journal;
  pinned.queue().async([&] { journal.add("earlier"); });
  pinned.queue().sync([&] { journal.add("sync"); });
  EXPECT_EQ(journal.text(), "earlier sync");
}

TEST(PinnedQueue, ClosingRefusesAsyncAndAHandleOutlivesIt) {
  std::optional<ms::PinnedQueue> pinned{std::in_place, "pinned", std::make_shared<ms::Wakeup>()};
  const ms::Queue queue = pinned->queue();
  pinned->close();
  EXPECT_FALSE(queue.async([] {}));
  EXPECT_TRUE(queue.cleanup([] {}));
  EXPECT_EQ(queue.sync([] { return 1; }), 1);

  std::thread waiter{[&] { EXPECT_THROW(queue.sync([] {}), ms::QueueClosed); }};
  pinned.reset();
  waiter.join();
  EXPECT_FALSE(queue.cleanup([] {}));
  EXPECT_THROW(queue.sync([] {}), ms::QueueClosed);
}

TEST(PinnedQueue, KeepsALoopsOwnWorkInOrderWithItsTasks) {
  ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  Journal journal;
  pinned.queue().async([&] {
    journal.add("before");
    EXPECT_THROW(pinned.discard(), ms::UsageError);
  });
  const std::uint64_t position = pinned.position();
  pinned.queue().async([&] { journal.add("after"); });
  pinned.run_at(position, [&] { journal.add("own"); });
  EXPECT_TRUE(pinned.has_run(position));
  EXPECT_EQ(pinned.backlog(), 1U);
  pinned.discard();
  EXPECT_FALSE(pinned.serve_to(1000));
  EXPECT_EQ(journal.text(), "before own");
}

TEST(PinnedQueue, NamesTheMistakeOfServingOnAnotherThread) {
  ms::PinnedQueue pinned{"audio", std::make_shared<ms::Wakeup>()};
  std::thread{[&] {
    ms::set_thread_name("stranger");
    const std::string message = message_of([&] { pinned.serve(); });
    EXPECT_TRUE(contains(message, "serve() was called from the thread \"stranger\""));
    EXPECT_TRUE(contains(message, "\"audio\""));
    EXPECT_THROW(pinned.pin(std::make_shared<ms::Wakeup>()), ms::UsageError);
  }}.join();
}

TEST(Group, WaitRethrowsTheFirstExceptionAndLogsTheRest) {
  const LogCapture log;
  const auto queue = ms::Queue::serial("failing");
  const ms::Group group;
  group.async(queue, [] { throw std::runtime_error("one"); });
  group.async(queue, [] { throw std::runtime_error("two"); });
  EXPECT_EQ(message_of<std::runtime_error>([&] { group.wait(); }), "one");
  EXPECT_TRUE(contains(log.text(), "two"));
  EXPECT_NO_THROW(group.wait());
}

TEST(Group, AnExceptionThatIsNeverWaitedForIsReported) {
  const FailureCapture failures;
  ms::Group{}.async(ms::global_queue(), [] { throw std::runtime_error("orphan"); });
  EXPECT_TRUE(eventually([&] { return failures.text() == "orphan"; }));

  const ms::Group notified;
  Latch done;
  notified.async(ms::global_queue(), [] { throw std::runtime_error("notified"); });
  notified.notify(ms::global_queue(), [&] { done.open(); });
  done.wait();
  EXPECT_EQ(failures.text(), "orphan notified");
}

TEST(Group, TimedWaitAndNotifyFollowTheLastTask) {
  const ms::Group group;
  Latch gate;
  Latch notified;
  group.async(ms::global_queue(ms::Priority::blocking), [&] { gate.wait(); });
  group.notify(ms::global_queue(), [&] { notified.open(); });
  EXPECT_FALSE(group.wait_for(2ms));
  EXPECT_FALSE(notified.is_open());
  gate.open();
  EXPECT_TRUE(group.wait_for(ms::Duration::max()));
  notified.wait();
}

TEST(Group, TwoPinnedThreadsMayWaitForJobsOnEachOthersQueues) {
  const ServedQueue served{"served"};
  ms::PinnedQueue own{"own", std::make_shared<ms::Wakeup>()};
  for (int round = 0; round < 100; ++round) {
    const ms::Group group;
    std::atomic<int> runs = 0;
    ms::PinnedQueue other{"other", std::make_shared<ms::Wakeup>()};
    other.unpin();
    group.async(served.queue(), [&] {
      for (const auto* pinned : {&own, &other}) group.async(pinned->queue(), [&] { ++runs; });
    });
    const std::jthread waiter{[&] {
      other.pin(std::make_shared<ms::Wakeup>());
      EXPECT_NO_THROW(group.wait());
      other.unpin();
    }};
    group.wait();
    EXPECT_EQ(runs, 2);
  }
}

TEST(Group, ATaskThatALaterSyncHasSeenEndIsNoLongerCounted) {
  const auto queue = ms::Queue::serial("counted");
  for (int round = 0; round < 2000; ++round) {
    const ms::Scope scope;
    scope.async(queue, [] {});
    queue.sync([] {});
    ASSERT_TRUE(scope.empty());
  }
}

TEST(Group, WaitServesTheCallersOwnPinnedQueue) {
  const ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  const ms::Group group;
  bool ran = false;
  group.async(ms::global_queue(), [&] { group.async(pinned.queue(), [&] { ran = true; }); });
  group.wait();
  EXPECT_TRUE(ran);
}

TEST(ParallelFor, VisitsEachIndexOnceAndNests) {
  for (const std::size_t count : {0U, 1U, 2U, 33U, 1000U}) {
    std::vector<int> visits(count * 37);
    ms::parallel_for(count, [&](std::size_t row) {
      ms::parallel_for(37, [&](std::size_t column) { ++visits[row * 37 + column]; });
    });
    EXPECT_EQ(visits, std::vector<int>(count * 37, 1));
  }
}

TEST(ParallelFor, RethrowsOnTheCaller) {
  const auto fail_at_700 = [](std::size_t index) {
    if (index == 700) throw std::range_error("700");
  };
  EXPECT_THROW(ms::parallel_for(1000, fail_at_700), std::range_error);
}

TEST(ParallelFor, NeedsNoFreeWorker) {
  Latch gate;
  const ms::Group hogs;
  for (const auto priority : {ms::Priority::high, ms::Priority::normal, ms::Priority::background}) {
    for (unsigned i = 0; i < 2 * ms::worker_count(); ++i) {
      hogs.async(ms::global_queue(priority), [&] { gate.wait(); });
    }
  }
  std::atomic<int> visits = 0;
  ms::parallel_for(1000, [&](std::size_t) { ++visits; });
  EXPECT_EQ(visits, 1000);
  gate.open();
  hogs.wait();
}

}  // namespace
