#include "support/script.hpp"

namespace {

class Loop : public EveryMode {};
IN_EVERY_MODE(Loop);

TEST_P(Loop, EachRoleRunsOnItsThread) {
  Script app{for_frames(1)};
  std::string hook;
  std::string draw;
  std::string task;
  app.update = [&](ms::Frame& frame) {
    hook = ms::thread_name();
    frame.draw([&] { draw = ms::thread_name(); });
    app.main_queue().async([&] { task = ms::thread_name(); });
  };
  EXPECT_EQ(app.run(), 0);
  EXPECT_EQ(task, "main");
  EXPECT_EQ(hook, GetParam() == ms::Threads::single ? "main" : "frame");
  EXPECT_EQ(draw, GetParam() == ms::Threads::split ? "gl" : hook);
}

TEST_P(Loop, NothingPostedInTheConstructorRunsBeforeRunUnlessItWaits) {
  Script app{for_frames(1)};
  std::atomic<int> ran = 0;
  app.main_queue().async([&] { ++ran; });
  app.frame_queue().async([&] { ++ran; });
  app.gl_queue().async([&] { ran += 10; });
  EXPECT_EQ(ran, 0);
  app.gl_queue().sync([] {});
  EXPECT_EQ(ran, 10);
  app.run();
  EXPECT_EQ(ran, 12);
}

TEST_P(Loop, EventsArriveInOrderStampedAndTheGettersAgreeWithThem) {
  Script app{plain()};
  const ms::TimePoint before = ms::Clock::now();
  int width = 64;
  app.event = [&](ms::Event& event) {
    EXPECT_TRUE(event.time >= before && event.time <= ms::Clock::now());
    EXPECT_EQ(event.window, app.window().id());
    EXPECT_EQ(event.get_if<ms::WindowResized>()->width, ++width);
    EXPECT_EQ(app.window().size().width, width);
    if (width == 500) app.quit(3);
  };
  app.update = [&](ms::Frame&) { EXPECT_EQ(app.window().size().width, width); };
  for (int next = 65; next <= 500; ++next) app.window().inject(ms::WindowResized{next, 10});
  EXPECT_EQ(app.run(), 3);
}

TEST_P(Loop, OnlyKeepOpenStopsACloseRequest) {
  Script app{plain()};
  int requests = 0;
  app.event = [&](ms::Event& event) {
    event.handled = true;
    if (++requests > 1) return;
    event.get_if<ms::WindowClose>()->keep_open();
    app.window().inject(ms::WindowClose{});
  };
  app.window().inject(ms::WindowClose{});
  EXPECT_EQ(app.run(), 0);
  EXPECT_EQ(requests, 2);
}

TEST_P(Loop, DeltasAddUpAndTheLimiterNeverRunsAhead) {
  ms::Options options = for_frames(30);
  options.frame_rate = 500;
  Script app{options};
  ms::Duration sum{};
  const ms::TimePoint start = ms::Clock::now();
  app.update = [&](ms::Frame& frame) {
    EXPECT_EQ(sum += frame.delta(), frame.time());
    EXPECT_EQ(frame.time() % 2ms, 0ms);
    EXPECT_GE(ms::Clock::now() - start, frame.index() * 2ms);
  };
  app.run();
  EXPECT_EQ(app.statistics().frames, 30U);
}

TEST_P(Loop, ByDefaultItHoldsTheMonitorsRateWhereTheSwapDoesNotBlock) {
  ms::Options options = for_frames(7);
  options.frame_rate.reset();
  const ms::TimePoint start = ms::Clock::now();
  Script{options}.run();
  EXPECT_GE(ms::Clock::now() - start, 100ms);
}

TEST_P(Loop, TasksThatRepostForEverStarveNeitherFramesNorEventsNorShutdown) {
  Script app{plain()};
  const auto stop = std::make_shared<std::atomic<bool>>(false);
  struct Repost {
    void operator()() const {
      if (!*stop) queue.async(*this);
    }
    ms::Queue queue;
    std::shared_ptr<std::atomic<bool>> stop;
  };
  for (const ms::Queue& queue :
       std::initializer_list<ms::Queue>{app.main_queue(), app.frame_queue(), app.gl_queue(),
                                        ms::global_queue(), ms::Queue::serial("endless")}) {
    Repost{queue, stop}();
  }
  app.update = [&](ms::Frame& frame) {
    if (frame.index() == 20) app.window().inject(ms::WindowClose{});
  };
  EXPECT_EQ(app.run(), 0);
  *stop = true;
}

TEST_P(Loop, OnDemandAFrameRunsForEachKindOfCause) {
  ms::Options options = plain();
  options.on_demand = true;
  Script app{options};
  const ms::Latest<int> latest{app};
  const std::vector<std::function<void()>> causes{[&] { app.request_frame(); },
                                                  [&] { app.window().inject(ms::MouseMoved{}); },
                                                  [&] { app.post_event(42); },
                                                  [&] { app.frame_queue().async([] {}); },
                                                  [&] { app.frame_queue().after(1ms, [] {}); },
                                                  [&] { latest.put(1); }};
  app.run_beside([&] {
    for (std::uint64_t done = 0; done <= causes.size(); ++done) {
      EXPECT_TRUE(eventually([&] { return app.statistics().frames > done; }));
      for (int i = 0; i < 20; ++i) app.gl_queue().sync([] {});  // The loop turns, with no cause.
      EXPECT_EQ(app.statistics().frames, done + 1);
      if (done < causes.size()) causes[done]();
    }
  });
  EXPECT_EQ(latest.put(2), 1);
  EXPECT_EQ(latest.take(), 2);
  EXPECT_FALSE(latest.take());
}

TEST_P(Loop, MinimisedItUpdatesButNeitherDrawsNorSwaps) {
  Script app{plain()};
  std::atomic<int> hidden_frames = 0;
  app.update = [&](ms::Frame& frame) {
    if (frame.visible()) return;
    ++hidden_frames;
    frame.draw([] { ADD_FAILURE(); });
  };
  app.window().minimize();
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return hidden_frames >= 3; }));
    const std::uint64_t swaps = app.statistics().swaps;
    app.wait_for_frames(2);
    EXPECT_EQ(app.statistics().swaps, swaps);
    app.window().restore();
    EXPECT_TRUE(eventually([&] { return app.statistics().swaps > swaps; }));
  });
}

TEST_P(Loop, EachStepSeesTheInputOfItsOwnTimeOrWhatCameTooLateForTheStepBefore) {
  struct Stepper final : ms::Layer {
    void on_event(ms::Event& event) override {
      if (event.get_if<ms::KeyPressed>() != nullptr) {
        steps.push_back(
            std::max(next_step, static_cast<std::uint64_t>(event.time.time_since_epoch() / 1ms)));
      }
    }
    void on_step(ms::Step& step) override {
      EXPECT_EQ(step.time(), step.index() * 1ms);
      for (int i = 0; i < step.input().presses(ms::Key::a); ++i) {
        EXPECT_EQ(steps.at(counted++), step.index());
      }
      next_step = step.index() + 1;
      if (counted >= 100) app().quit(7);
    }
    std::vector<std::uint64_t> steps;
    std::uint64_t next_step = 0;
    std::size_t counted = 0;
  };
  // It stamps a tap every 0.7 ms, and makes frames that hold from no step to five.
  struct Uneven final : ms::FrameTap {
    void on_frame(ms::Application& /*app*/, ms::FrameInput& input) override {
      input.now = ms::TimePoint{input.time = time};
      for (; next_tap < time; next_tap += 700us) {
        input.events.emplace_back(ms::KeyPressed{ms::Key::a}, 1, ms::TimePoint{next_tap});
        input.events.emplace_back(ms::KeyReleased{ms::Key::a}, 1, ms::TimePoint{next_tap});
      }
      time += std::array{300us, 200us, 5100us, 1000us}[frames++ % 4];
    }
    ms::Duration time{}, next_tap{};
    std::size_t frames = 0;
  };
  ms::Options options = plain();
  options.step_rate = 1000;
  options.taps = {std::make_shared<Uneven>()};
  Script app{options};
  app.push_layer<Stepper>();
  app.update = [&](ms::Frame& frame) {
    EXPECT_EQ(frame.step_time(), frame.time());
    if (frame.index() == 200) app.quit(1);
  };
  EXPECT_EQ(app.run(), 7);
}

TEST_P(Loop, ACoroutineVisitsEveryQueueAndEachFrame) {
  Script app{plain()};
  std::uint64_t frames = 0;
  app.update = [&](ms::Frame&) { ++frames; };
  app.spawn([&]() -> ms::Task<> {
    co_await app.dialog_queue();
    EXPECT_EQ(ms::thread_name(), "main");
    const ms::Gpu& gpu = co_await app.gl_queue();
    EXPECT_EQ(&gpu.window(), &app.window());
    app.set_clipboard("pasted");
    const std::string text = co_await app.read_clipboard();
    EXPECT_EQ(text, "pasted");
    EXPECT_TRUE(app.gl_queue().is_current());
    co_await app.frame_queue();
    co_await app.next_frame();
    for (std::uint64_t expected = frames + 1, left = 10; left > 0; --left) {
      co_await app.next_frame();
      EXPECT_EQ(frames, expected++);
    }
    app.quit(5);
  });
  EXPECT_EQ(app.run(), 5);
}

TEST_P(Loop, ASyncCycleBetweenRolesIsNamed) {
  Script app{plain()};
  app.main_queue().async([&] { app.gl_queue().sync([&] { app.main_queue().sync([] {}); }); });
  const std::string message = message_of<ms::DeadlockError>([&] { app.run(); });
  EXPECT_TRUE(contains(message, "main waits for gl"));
  EXPECT_TRUE(contains(message, "gl waits for main"));
}

ms::Task<> await_frame(const ms::Application& app) { co_await app.next_frame(); }

TEST_P(Loop, BlockingTheFramesOnATaskThatNeedsOneThrows) {
  Script app{plain()};
  const auto block = [&] {
    EXPECT_THROW(ms::block_on(ms::global_queue(), await_frame(app)), ms::DeadlockError);
    EXPECT_THROW(ms::block_on(ms::global_queue(), app.read_clipboard()), ms::DeadlockError);
  };
  block();
  app.attach = block;
  app.run_beside([&] { ms::block_on(ms::global_queue(), await_frame(app)); });
}

TEST_P(Loop, AFrameMayBeReadInItsHookAndThrowsAfterIt) {
  Script app{plain()};
  app.update = [&](ms::Frame& frame) {
    ms::parallel_for(64, [&](std::size_t) { EXPECT_EQ(frame.index(), 0U); });
    if (GetParam() == ms::Threads::split) {
      EXPECT_THROW(app.gl_queue().sync([&] { return frame.seconds(); }), ms::UsageError);
    }
    app.frame_queue().async([&] {
      EXPECT_THROW(std::ignore = frame.input(), ms::UsageError);
      EXPECT_THROW(std::ignore = frame.delta(), ms::UsageError);
      frame.draw([] {});
    });
    app.quit();
  };
  EXPECT_TRUE(contains(message_of([&] { app.run(); }), "A Frame was used outside the hook"));
}

class Threaded : public EveryMode {};
IN_MODES(Threaded, ms::Threads::frame, ms::Threads::split);

TEST_P(Threaded, FramesGoOnAndSettersPileNothingUpWhileThreadZeroIsBlocked) {
  Script app{plain()};
  app.update = [&](ms::Frame& frame) { app.window().set_title(std::to_string(frame.index())); };
  for (const ms::Queue& queue : {app.main_queue(), app.dialog_queue()}) {
    queue.async([&] {
      app.wait_for_frames(500);
      EXPECT_LE(app.statistics().main_backlog, 2U);  // This task, and one for the window.
    });
  }
  app.dialog_queue().async([&] { app.quit(); });
  app.run();
}

TEST(Watchdog, NamesAStuckThreadOnce) {
  const LogCapture log;
  Script app{{.window = {.gl = {.api = ms::GlApi::none}}, .headless = true, .frames = 1}};
  app.update = [&](ms::Frame&) {
    EXPECT_TRUE(eventually([&] { return !log.text().empty(); }));
    std::this_thread::sleep_for(600ms);  // Two more of its looks.
  };
  app.run();
  EXPECT_TRUE(contains(log.text(), "The thread \"frame\" has been stuck"));
  EXPECT_EQ(log.text().find("stuck"), log.text().rfind("stuck"));
}

}  // namespace
