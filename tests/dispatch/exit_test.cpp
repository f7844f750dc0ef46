#include "support/served_queue.hpp"

namespace {

[[noreturn]] void exit_now() {
  std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is what is tested.
}

void save_slowly() {
  std::this_thread::sleep_for(20ms);
  std::fputs("saved ", stderr);
}

/// Posts a save from its destructor, if it is asked to. It is made before the library's own
/// objects.
struct PostsAtExit {
  ~PostsAtExit() {
    if (wanted) ms::Queue::serial("disk").async(save_slowly);
  }
  bool wanted = false;
} early_static, earlier_to_end;

TEST(ExitDeathTest, AcceptedWorkRunsBeforeTheProcessExits) {
  const auto exit_with_work_pending = [] {
    ms::Queue::serial("late").async([] {
      std::this_thread::sleep_for(50ms);
      ms::global_queue().async([] { std::fputs("saved", stderr); });
    });
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is what is tested.
  };
  EXPECT_EXIT(exit_with_work_pending(), testing::ExitedWithCode(0), "saved");
}

TEST(ExitDeathTest, AnExitStopsScopesAndRunsTasksBeforeStaticObjectsEnd) {
  const auto exit_with_work_pending = [] {
    static const ms::Scope scope;
    Latch started;
    scope.async(ms::global_queue(), [&] {
      started.open();
      std::ignore = eventually([] { return scope.stopped(); });
      std::fputs(scope.stopped() ? "stopped " : "hung ", stderr);
    });
    started.wait();
    static const std::shared_ptr<void> later{nullptr, [](void*) { std::fputs("static", stderr); }};
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is what is tested.
  };
  EXPECT_EXIT(exit_with_work_pending(), testing::ExitedWithCode(0), "stopped static");
}

TEST(ExitDeathTest, AnExitFromATaskRunsWhatStandsBehindIt) {
  const auto exit_from = [](const ms::Queue& queue) {
    Latch posted;
    queue.barrier_async([&] {
      posted.wait();
      exit_now();
    });
    queue.async(save_slowly);
    posted.open();
    Latch{}.wait();
  };
  EXPECT_EXIT(exit_from(ms::Queue::serial("q")), testing::ExitedWithCode(0), "^saved $");
  EXPECT_EXIT(exit_from(ms::Queue::concurrent("q")), testing::ExitedWithCode(0), "^saved $");
  EXPECT_EXIT(exit_from(ServedQueue{"q"}.queue()), testing::ExitedWithCode(0), "^saved $");
}

TEST(ExitDeathTest, WhatTheDestructorsOfStaticObjectsPostRuns) {
  const auto post_at_exit = [] {
    early_static.wanted = earlier_to_end.wanted = true;
    exit_now();
  };
  EXPECT_EXIT(post_at_exit(), testing::ExitedWithCode(0), "^saved saved $");
}

TEST(ExitDeathTest, AnExitGivesUpOnATaskThatWaitsForTheCaller) {
  const auto exit_while_awaited = [] {
    const ServedQueue pinned{"pinned"};
    ms::global_queue().async([&] { pinned.queue().sync(exit_now); });
    Latch{}.wait();
  };
  EXPECT_EXIT(exit_while_awaited(), testing::ExitedWithCode(0), "gave up waiting");
}

TEST(ExitDeathTest, TheStatusIsThatOfTheFirstCallWhateverMainDoesMeanwhile) {
  const auto exit_under_main = [](bool in_coroutine) {
    const auto queue = ms::Queue::serial("q");
    const auto fail = [] { std::exit(3); };  // NOLINT(concurrency-mt-unsafe)
    ms::global_queue(ms::Priority::blocking).async(save_slowly);
    if (in_coroutine) {
      ms::block_on(queue, [](decltype(fail) call) -> ms::Task<> {
        ms::global_queue().async(call);
        co_await ms::delay(24h);
      }(fail));
    }
    queue.async(fail);
    queue.sync([] {});
    exit_now();
  };
  EXPECT_EXIT(exit_under_main(true), testing::ExitedWithCode(3), "saved");
#ifdef _WIN32
  // The C runtime holds a second caller of exit() outside our code, and then lets both race.
  const auto is_expected = [](int status) { return status == 3 || status == 0; };
#else
  const testing::ExitedWithCode is_expected{3};
#endif
  EXPECT_EXIT(exit_under_main(false), is_expected, "saved");
}

}  // namespace
