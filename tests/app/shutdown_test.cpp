#include <cmath>

#include "support/random_program.hpp"
#include "support/script.hpp"

namespace {

class Shutdown : public EveryMode {};
IN_EVERY_MODE(Shutdown);

TEST_P(Shutdown, FollowsItsOrder) {
  Journal journal;
  std::optional<ms::Queue> main;
  {
    Script app{for_frames(1)};
    main = app.main_queue();
    app.destroyed = [&] { journal.add(app.gl_queue().sync([] { return "app"; })); };
    auto& layer = app.push_layer<ScriptedLayer>();
    layer.update = [&](ms::Frame& frame) { frame.draw([&] { journal.add("draw"); }); };
    layer.destroyed = [&] { journal.add("layer"); };
    layer.detach = [&] {
      journal.add("detach");
      ms::Queue::serial("disk", ms::Priority::blocking).async([&] {
        EXPECT_TRUE(eventually([&] { return !app.main_queue().async([] {}); }));
        EXPECT_TRUE(app.scope().stopped());
        app.main_queue().sync([&] { app.gl_queue().sync([&] { journal.add("save"); }); });
      });
    };
    app.run();
  }
  EXPECT_EQ(journal.text(), "draw detach save layer app");
  EXPECT_FALSE(main->async([] {}));
  EXPECT_THROW(main->sync([] {}), ms::QueueClosed);
}

TEST_P(Shutdown, AnExceptionFromAnywhereComesOutOfRun) {
  const auto fail = [] { throw std::range_error("failed"); };
  const std::vector<std::function<void(Script&)>> places{
      [&](Script& app) { app.attach = fail; },
      [&](Script& app) { app.event = [&](ms::Event&) { fail(); }; },
      [&](Script& app) { app.update = [&](ms::Frame&) { fail(); }; },
      [&](Script& app) { app.update = [&](ms::Frame& frame) { frame.draw(fail); }; },
      [&](Script& app) { app.detach = fail, app.quit(); },
      [&](Script& app) { app.main_queue().async(fail); },
      [&](Script& app) { app.frame_queue().async(fail); },
      [&](Script& app) { app.gl_queue().async(fail); },
      [&](Script& app) { app.scope().after(app.frame_queue(), 1ms, fail); },
      [&](Script& app) { app.spawn([&]() -> ms::Task<> { co_return fail(); }); },
      [&](Script&) { ms::global_queue().async(fail); }};
  const LogCapture further_failures;
  for (const auto& place : places) {
    Script app{plain()};
    app.post_event(0);
    place(app);
    EXPECT_THROW(app.run(), std::range_error);
  }
}

TEST_P(Shutdown, RunLogsAFailureAndReturnsOne) {
  const LogCapture log;
  const int status = ms::run([] {
    auto app = std::make_unique<Script>(plain());
    app->update = [](ms::Frame&) { throw std::runtime_error("{broken}"); };
    return app;
  });
  EXPECT_EQ(status, 1);
  EXPECT_TRUE(contains(log.text(), "{broken}"));
}

TEST_P(Shutdown, AConstructorThatThrowsRunsNoTaskOnTheDeadObject) {
  struct Failing final : ms::Application {
    explicit Failing(const std::shared_ptr<int>& token) : Application(plain()) {
      for (const ms::Queue& queue : {main_queue(), frame_queue()})
        queue.async([token] { ++*token; });
      gl_queue().async([token] { ++*token; });
      scope().spawn(ms::global_queue(), [token, home = frame_queue()]() -> ms::Task<> {
        co_await home;
        ++*token;
      });
      throw std::range_error("late");
    }
  };
  const auto token = std::make_shared<int>(0);
  EXPECT_THROW(Failing{token}, std::range_error);
  EXPECT_EQ(*token, 0);
  EXPECT_EQ(token.use_count(), 1);
}

TEST_P(Shutdown, WhatOnDetachGivesToAScopeRunsToItsEnd) {
  Script app{for_frames(2)};
  const auto disk = ms::Queue::serial("disk", ms::Priority::blocking);
  std::atomic<int> saved = 0;
  const auto save_in = [&](const ms::Scope& scope) {
    disk.async([&] { EXPECT_TRUE(eventually([&] { return scope.stopped(); })); });
    scope.async(disk, [&] { scope.async(app.main_queue(), [&] { ++saved; }); });
    scope.spawn(disk, [&]() -> ms::Task<> {
      co_await app.frame_queue();
      ++saved;
      co_await ms::delay(24h);
    });
  };
  auto& removed = app.push_layer<ScriptedLayer>();
  removed.update = [&](ms::Frame&) { app.remove_layer(removed); };
  removed.detach = [&] { save_in(removed.scope()); };
  app.detach = [&] { save_in(app.scope()); };
  app.run();
  EXPECT_EQ(saved, 4);
}

TEST_P(Shutdown, DoesNotWaitForATaskThatOnlyAMembersDestructorEnds) {
  for (const ms::Queue& queue : {ms::global_queue(), ms::Queue::serial("watcher")}) {
    Journal journal;
    {
      Script app{for_frames(1)};
      const ms::Scope member;
      Latch started;
      member.async(queue, [&] {
        started.open();
        EXPECT_TRUE(eventually([&] { return member.stopped(); }));
      });
      started.wait();
      member.async(queue, [&] { journal.add("accepted"); });
      EXPECT_EQ(app.run(), 0);
      EXPECT_FALSE(member.stopped());
    }
    EXPECT_EQ(journal.text(), "accepted");
  }
}

class ShutdownOnce : public EveryMode {};
IN_MODES(ShutdownOnce, ms::Threads::frame);

TEST_P(ShutdownOnce, APlainTaskBehindAMembersEndlessOneRunsBeforeAnythingIsDestroyed) {
  for (const ms::Queue& queue : {ms::Queue::concurrent("disk"), ms::Queue::serial("disk")}) {
    Script app{for_frames(1)};
    const ms::Scope member;
    member.async(queue, [&] { EXPECT_TRUE(eventually([&] { return member.stopped(); })); });
    std::atomic<bool> saved = false;
    app.detach = [&] { queue.barrier_async([&] { saved = true; }); };
    app.run();
    EXPECT_TRUE(saved);
  }
}

TEST_P(ShutdownOnce, StopsAMemberWhoseTokenAPlainTaskWatches) {
  Script app{for_frames(1)};
  const ms::Scope member;
  ms::global_queue().async([stop = member.stop_token()] {
    EXPECT_TRUE(eventually([&] { return stop.stop_requested(); }));
  });
  EXPECT_EQ(app.run(), 0);
}

TEST_P(Shutdown, WaitsForSavesFromAParallelLoopAndFromAGroupsNotify) {
  Script app{for_frames(1)};
  const auto disk = ms::Queue::serial("disk");
  std::atomic<int> saved = 0;
  app.detach = [&] {
    const ms::Group group;
    group.async(disk, [&] { EXPECT_TRUE(eventually([&] { return app.scope().stopped(); })); });
    group.notify(ms::global_queue(), [&] { std::this_thread::sleep_for(5ms), ++saved; });
    ms::parallel_for(8, [&](std::size_t) {
      std::this_thread::sleep_for(1ms);
      app.scope().async(disk, [&] { ++saved; });
    });
  };
  app.run();
  EXPECT_EQ(saved, 9);
}

TEST_P(Shutdown, CancelsTheWorkOfALayerThatAnothersOnDetachPushed) {
  struct Game final : ms::Layer {
    Game() {
      spawn([this]() -> ms::Task<> {
        for (;; app().quit(4)) co_await ms::global_queue();
      });
    }
  };
  Script app{plain()};
  auto& menu = app.push_layer<ScriptedLayer>();
  menu.update = [&](ms::Frame&) { app.remove_layer(menu); };
  menu.detach = [&] { app.push_layer<Game>(); };
  EXPECT_EQ(app.run(), 4);
}

TEST(ShutdownDeathTest, AnExitFromAHookRunsTheTasksOfEveryQueue) {
  const auto exit_from_a_hook = [](ms::Threads threads) {
    Script app{{.window = {.gl = {.api = ms::GlApi::none}}, .threads = threads, .headless = true}};
    app.update = [&](ms::Frame&) {
      for (const ms::Queue& queue :
           {app.main_queue(), app.frame_queue(), ms::Queue{app.gl_queue()}, ms::global_queue()}) {
        queue.async([&] { app.frame_queue().async([] { std::fputs("saved ", stderr); }); });
      }
      std::exit(3);  // NOLINT(concurrency-mt-unsafe): that is what is tested.
    };
    app.run();
  };
  for (const auto threads : {ms::Threads::frame, ms::Threads::split, ms::Threads::single}) {
    EXPECT_EXIT(exit_from_a_hook(threads), testing::ExitedWithCode(3),
                "^saved saved saved saved $");
  }
}

TEST_P(Shutdown, RunningTwiceOrElsewhereIsRefused) {
  Script app{for_frames(1)};
  std::thread{[&] { EXPECT_TRUE(contains(message_of([&] { app.run(); }), "constructed")); }}.join();
  app.update = [&](ms::Frame&) { EXPECT_THROW(app.run(), ms::UsageError); };
  EXPECT_EQ(app.run(), 0);
  EXPECT_TRUE(contains(message_of([&] { app.run(); }), "twice"));
}

TEST(Options, ABadOneIsRefusedWithItsRange) {
  const auto message = [](ms::Options options) {
    options.headless = true;
    return message_of([&] { Script{options}; });
  };
  EXPECT_TRUE(
      contains(message({.window = {.size = {0, 10}}}), "0x10 is out of range. Use 1 to 16384"));
  EXPECT_TRUE(contains(message({.window = {.size = {1 << 30, 10}}}), "out of range"));
  EXPECT_TRUE(contains(message({.window = {.title = "caf\xE9"}}), "not UTF-8"));
  EXPECT_TRUE(contains(message({.window = {.gl = {.samples = -1}}}), "gl.samples"));
  EXPECT_TRUE(contains(message({.frame_rate = std::nan("")}), "frame_rate"));
  EXPECT_TRUE(contains(message({.step_rate = 0}), "step_rate"));
}

TEST(Options, ALaunchChangesOnlyTheNextApplication) {
  const ms::Options options{.window = {.gl = {.api = ms::GlApi::none}}, .headless = true};
  const ms::Launch launch{[](ms::Options& changed) { changed.frames = 3; }};
  EXPECT_EQ(Script{options}.options().frames, 3U);
  EXPECT_FALSE(Script{options}.options().frames);
}

TEST(Stress, AThousandApplicationsQuitAtRandomMomentsWithWorkInFlight) {
  const LogCapture quiet;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    ASSERT_EQ(run_random_program(seed, {.headless = true}), "") << "seed " << seed;
  }
}

}  // namespace
