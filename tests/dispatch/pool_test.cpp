#include <set>

#include "support/served_queue.hpp"

namespace {

class ThreadCensus {
 public:
  void count() {
    const std::lock_guard lock{mutex_};
    threads_.insert(std::this_thread::get_id());
  }
  std::size_t size() {
    const std::lock_guard lock{mutex_};
    return threads_.size();
  }

 private:
  std::mutex mutex_;
  std::set<std::thread::id> threads_;
};

TEST(Pool, TenThousandBlockedTasksTakeSixtyFourThreadsAndStarveNothing) {
  Latch gate;
  ThreadCensus census;
  const ms::Group blocked;
  for (int i = 0; i < 10'000; ++i) {
    blocked.async(ms::global_queue(ms::Priority::blocking), [&] {
      census.count();
      gate.wait();
    });
  }
  EXPECT_TRUE(eventually([&] { return census.size() == 64; }));
  const ms::Group compute;
  compute.async(ms::global_queue(), [] {});
  EXPECT_TRUE(compute.wait_for(patience));
  gate.open();
  blocked.wait();
  EXPECT_EQ(census.size(), 64U);
}

TEST(Pool, NoPriorityWaitsBehindAnothersBacklog) {
  Latch gate;
  const ms::Group backlog;
  for (int i = 0; i < 1000; ++i) {
    backlog.async(ms::global_queue(ms::Priority::background), [&] { gate.wait(); });
  }
  const ms::Group urgent;
  urgent.async(ms::global_queue(), [] {});
  EXPECT_TRUE(urgent.wait_for(patience));
  for (int i = 0; i < 1000; ++i) backlog.async(ms::global_queue(), [&] { gate.wait(); });
  urgent.async(ms::global_queue(ms::Priority::high), [] {});
  EXPECT_TRUE(urgent.wait_for(patience));
  gate.open();
  backlog.wait();
}

TEST(Pool, TasksThatRepostForEverStarveNoQueue) {
  std::atomic<bool> stop = false;
  const ms::Group spinners;
  const std::function<void(const ms::Queue&)> spin = [&](const ms::Queue& queue) {
    if (!stop) spinners.async(queue, [&spin, queue] { spin(queue); });
  };
  const auto shared = ms::Queue::concurrent("shared");
  const auto serial = ms::Queue::serial("serial");
  spin(serial);
  for (unsigned i = 0; i < 2 * ms::worker_count(); ++i) {
    spin(ms::Queue::serial("own"));
    spin(shared);
  }
  const ms::Group others;
  for (const auto& queue : {shared, serial, ms::Queue::serial("other")}) others.async(queue, [] {});
  EXPECT_TRUE(others.wait_for(patience));
  shared.barrier_sync([] {});
  stop = true;
  spinners.wait();
}

TEST(Pool, WaitingInsideItNeitherExhaustsNorFloodsIt) {
  for (const auto priority : {ms::Priority::normal, ms::Priority::blocking}) {
    const auto queue = ms::Queue::concurrent("nested", priority);
    ThreadCensus census;
    std::atomic<int> leaves = 0;
    const ms::Group outer;
    for (int i = 0; i < 2000; ++i) {
      outer.async(queue, [&] {
        census.count();
        const ms::Group inner;
        inner.async(queue, [&] { ++leaves; });
        inner.wait();
      });
    }
    outer.wait();
    EXPECT_EQ(leaves, 2000);
    EXPECT_LT(census.size(), 300U);
  }
}

TEST(Pool, AChainOfWaitsDeeperThanItsSpareThreadsEnds) {
  const std::function<int(int)> descend = [&](int depth) {
    int below = 0;
    const ms::Group group;
    if (depth > 0) group.async(ms::global_queue(), [&] { below = descend(depth - 1); });
    group.wait();
    return below + 1;
  };
  EXPECT_EQ(descend(120), 121);
}

TEST(Pool, TheWorkerCountIsCheckedAndThenFixed) {
  EXPECT_TRUE(contains(message_of([] { ms::set_worker_count(0); }), "1 to 256"));
  ms::global_queue().async([] {});
  EXPECT_TRUE(contains(message_of([] { ms::set_worker_count(4); }), "too late"));
}

TEST(Deadlock, SyncOntoTheCurrentQueueThrows) {
  const ServedQueue pinned{"q"};
  for (const auto& queue : {ms::Queue::serial("q"), ms::Queue::concurrent("q"), pinned.queue()}) {
    const auto message =
        message_of<ms::DeadlockError>([&] { queue.sync([&] { queue.sync([] {}); }); });
    EXPECT_TRUE(contains(message, "q waits for itself"));
  }
}

TEST(Deadlock, ACycleOnOneThreadIsNamed) {
  const auto a = ms::Queue::serial("a");
  const auto b = ms::Queue::serial("b");
  const auto message =
      message_of<ms::DeadlockError>([&] { a.sync([&] { b.sync([&] { a.sync([] {}); }); }); });
  EXPECT_TRUE(contains(message, "a waits for b, b waits for a. "));
}

TEST(Deadlock, ACycleOverThreadsFailsExactlyOneSyncAndIsNamed) {
  const ServedQueue pinned{"c"};
  const std::array queues{ms::Queue::serial("a", ms::Priority::blocking),
                          ms::Queue::concurrent("b", ms::Priority::blocking), pinned.queue()};
  std::atomic<int> inside = 0;
  Journal errors;
  const ms::Group group;
  for (std::size_t i = 0; i < 3; ++i) {
    group.async(queues[i], [&, i] {
      ++inside;
      EXPECT_TRUE(eventually([&] { return inside == 3; }));
      try {
        queues[(i + 1) % 3].barrier_sync([] {});
      } catch (const ms::DeadlockError& error) {
        errors.add(error.what());
      }
    });
  }
  group.wait();
  for (const char* edge : {"a waits for b", "b waits for c", "c waits for a"}) {
    EXPECT_TRUE(contains(errors.text(), edge));
  }
  EXPECT_EQ(errors.text().find("would deadlock"), errors.text().rfind("would deadlock"));
}

TEST(Deadlock, SyncsThatOnlyAlternateAreNoCycle) {
  const ServedQueue left{"left"};
  const ServedQueue right{"right"};
  int rounds = 0;
  Latch done;
  // Each sync posts the next one to its target, which so starts the moment that the last ends.
  const std::function<void(const ms::Queue&, const ms::Queue&)> volley = [&](const ms::Queue& from,
                                                                             const ms::Queue& to) {
    to.sync([&] {
      if (++rounds == 2000) return done.open();
      to.async([&] { EXPECT_NO_THROW(volley(to, from)); });
    });
  };
  left.queue().async([&] { volley(left.queue(), right.queue()); });
  done.wait();
  left.queue().sync([] {});
  right.queue().sync([] {});
}

TEST(Deadlock, WaitingForAGroupThatNeedsTheWaiterThrows) {
  const auto queue = ms::Queue::serial("held");
  const ms::Group group;
  queue.sync([&] {
    group.async(queue, [] {});
    EXPECT_TRUE(contains(message_of<ms::DeadlockError>([&] { group.wait(); }), "Group::wait()"));
  });
  group.wait();

  queue.sync([&] {
    group.async(ms::global_queue(), [&] { queue.sync([] {}); });
    EXPECT_THROW(group.wait(), ms::DeadlockError);  // Whichever of the two finds the cycle.
  });
  group.wait();
}

TEST(Deadlock, AParallelLoopsSyncOntoItsCallerThrows) {
  const auto queue = ms::Queue::serial("caller");
  const LogCapture further_failures;
  EXPECT_THROW(queue.sync([&] { ms::parallel_for(1000, [&](std::size_t) { queue.sync([] {}); }); }),
               ms::DeadlockError);
}

/// Fills the pool, spare threads and all, with tasks that wait for `queue`.
class Crowd {
 public:
  explicit Crowd(const ms::Queue& queue) {
    for (int i = 0; i < 1000; ++i) {
      group.async(tasks_, [this, queue] {
        ++begun;
        queue.sync([] {});
      });
    }
    EXPECT_TRUE(eventually([&] { return begun >= ms::worker_count() + 64; }));
  }

  ms::Group group;
  std::atomic<unsigned> begun = 0;

 private:
  ms::Queue tasks_ = ms::Queue::concurrent("crowd", ms::Priority::background);
};

TEST(Pool, AThreadThatAllWorkersWaitForStillGetsItsOwnWorkDone) {
  ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  const Crowd crowd{pinned.queue()};
  const auto queue = ms::Queue::serial("wanted", ms::Priority::background);
  bool ran = false;
  queue.async([&] { ran = true; });
  EXPECT_TRUE(queue.sync([&] { return ran; }));
  while (!crowd.group.wait_for(0s)) pinned.serve();
}

TEST(Pool, TasksThatWaitForOneHeldQueueDoNotTakeAThreadEach) {
  const auto held = ms::Queue::serial("held", ms::Priority::background);
  std::optional<Crowd> crowd;
  held.sync([&] {
    crowd.emplace(held);
    std::this_thread::sleep_for(100ms);  // Time for a fault to show. A pass does not need it.
    EXPECT_LT(crowd->begun, 400U);
  });
  crowd->group.wait();
}

TEST(Deadlock, AParallelLoopsWaitForItsBlockedCallerThrows) {
  if (ms::worker_count() < 2) GTEST_SKIP() << "It needs a helper.";
  ms::PinnedQueue pinned{"pinned", std::make_shared<ms::Wakeup>()};
  const ms::Group group;
  Latch helped;
  const auto body = [&](std::size_t) {
    if (pinned.queue().is_current()) return helped.wait();
    group.async(pinned.queue(), [] {});
    helped.open();
    group.wait();
  };
  EXPECT_THROW(ms::parallel_for(2, body), ms::DeadlockError);
}

TEST(Pool, WorkersThatAreBlockedInTheProgramsOwnWaitsAreReplaced) {
  for (const auto priority : {ms::Priority::high, ms::Priority::normal, ms::Priority::background}) {
    Latch gate;
    const ms::Group group;
    std::atomic<unsigned> blocked = 0;
    for (unsigned i = 0; i < ms::worker_count() + 3; ++i) {
      group.async(ms::global_queue(priority), [&] { ++blocked, gate.wait(); });
    }
    EXPECT_TRUE(eventually([&] { return blocked == ms::worker_count() + 3; }));
    group.async(ms::Queue::serial("opener", priority), [&] { gate.open(); });
    group.wait();
  }
}

TEST(PoolDeathTest, SparesForBlockedWorkersAreLimitedEvenWhileAThreadWaits) {
  const auto block_them_all = [] {
    Latch gate;
    ThreadCensus census;
    const ms::Group group;
    for (int i = 0; i < 1000; ++i) {
      group.async(ms::global_queue(), [&] { census.count(), gate.wait(); });
    }
    while (census.size() < ms::worker_count() + 64) std::ignore = group.wait_for(10ms);
    std::ignore = group.wait_for(100ms);  // Time for a fault to show. A pass does not need it.
    std::_Exit(static_cast<int>(census.size() - ms::worker_count()));
  };
  EXPECT_EXIT(block_them_all(), testing::ExitedWithCode(64), "");
}

}  // namespace
