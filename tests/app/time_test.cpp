// The control of time, the late pointer, and input outside a frame.

#include <mainspring/testing.hpp>

#include "support/script.hpp"

namespace {

/// It moves at one unit a second while Right is held.
class Mover final : public ms::Application {
 public:
  Mover() : Application({.window = {.gl = {.api = ms::GlApi::none}}}) {}

  double x = 0, drawn = 0;
  int steps = 0, frames = 0, taps = 0, releases = 0;
  std::uint64_t skipped = 0;
  std::function<void(ms::Event&)> event = [](ms::Event&) {};
  std::function<void(ms::Step&)> step = [](ms::Step&) {};
  std::function<void(ms::Frame&)> update = [](ms::Frame&) {};

 private:
  void on_event(ms::Event& happened) override { event(happened); }
  void on_step(ms::Step& now) override {
    ++steps;
    before_ = x;
    x += now.input().down(ms::Key::right) ? now.delta_seconds() : 0;
    taps += now.input().presses(ms::Key::space);
    releases += now.input().released(ms::Key::space) ? 1 : 0;
    step(now);
  }
  void on_update(ms::Frame& frame) override {
    ++frames;
    drawn = std::lerp(before_, x, frame.interpolation());
    skipped += frame.skipped_steps();
    update(frame);
  }

  double before_ = 0;
};

TEST(Time, AKeyMovesThePictureOfTheFrameThatTakesItAtFullSpeed) {
  ms::Test<Mover> mover;
  mover.step(5);
  mover.press(ms::Key::right);
  mover.step();
  EXPECT_NEAR(mover->drawn, 1.0 / 60, 1e-9);
}

TEST(Time, WhilePausedThePictureStandsAndOnlyWhatIsHeldReachesTheSteps) {
  ms::Test<Mover> mover;
  mover->set_step_rate(50);
  mover.press(ms::Key::right);
  mover.press(ms::Key::space);
  mover.step(9);
  mover->set_paused(true);
  const auto [drawn, steps] = std::pair{mover->drawn, mover->steps};
  mover.release(ms::Key::right);
  mover.release(ms::Key::space);
  for (int frame = 0; frame < 20; ++frame) {
    mover.tap(ms::Key::space);
    mover.step();
    EXPECT_EQ(mover->drawn, drawn);
  }
  EXPECT_EQ(mover->steps, steps);

  mover.press(ms::Key::right);
  mover.step();
  mover->set_paused(false);
  mover.advance(1s);
  EXPECT_NEAR(mover->drawn, drawn + 1, 1e-6);
  EXPECT_EQ(mover->taps, 1);
  EXPECT_EQ(mover->releases, 1);
}

TEST(Time, APauseFromAHookStopsTheStepsOfThatFrameAndKeepsEarlierPresses) {
  ms::Test<Mover> mover;
  mover->set_step_rate(600);
  mover->step = [&](ms::Step& step) { mover->set_paused(step.index() == 14); };
  mover.step(5);
  EXPECT_EQ(mover->steps, 15);

  mover->event = [&](ms::Event& event) {
    const auto* const key = event.get_if<ms::KeyPressed>();
    if (key != nullptr && key->key == ms::Key::p) mover->set_paused(!mover->timing().paused);
  };
  for (const ms::Key key : {ms::Key::p, ms::Key::space, ms::Key::p, ms::Key::space}) mover.tap(key);
  mover.step();
  EXPECT_EQ(mover->steps, 15);
  mover.tap(ms::Key::p);
  mover.step();
  EXPECT_EQ(mover->steps, 25);
  EXPECT_EQ(mover->taps, 1);
}

TEST(Time, ALongPauseOnDemandIsNotMadeUpFor) {
  ms::Test<Mover> mover;
  mover->set_paused(true);
  mover->set_on_demand(true);
  mover.advance(1h);
  EXPECT_EQ(mover->frames, 1);
  mover->set_paused(false);
  mover->set_on_demand(false);
  mover.advance(1s);
  EXPECT_EQ(mover->steps, 60);
  EXPECT_EQ(mover->skipped, 0U);
}

TEST(Time, SlowMotionIsSmoothAndLosesNoTap) {
  for (const double scale : {0.07, 0.25, 40.0}) {
    ms::Test<Mover> mover;
    mover->set_time_scale(scale);
    mover.press(ms::Key::right);
    mover.step();
    for (int frame = 0; frame < 200; ++frame) {
      if (frame < 20) mover.tap(ms::Key::space);
      const double before = mover->drawn;
      mover.step();
      EXPECT_NEAR((mover->drawn - before) * 60 / scale, 1, 0.001);
    }
    EXPECT_EQ(mover->taps, 20);
  }
}

TEST(Time, TheRatesChangeInMidRunAndGivenUpStepsAreTold) {
  ms::Test<Mover> mover;
  mover.advance(1s);
  mover->set_frame_rate(10);
  mover->set_step_rate(200);
  mover.advance(1s);
  EXPECT_EQ(mover->frames, 71);
  EXPECT_EQ(mover->steps, 260);
  mover->set_frame_rate(1);
  mover.step();
  EXPECT_EQ(mover->steps, 310);
  EXPECT_EQ(mover->skipped, 150U);
}

TEST(Time, AStampMapsToFrameTimeAndStepTime) {
  ms::Test<Mover> mover;
  mover->set_time_scale(0.5);
  ms::TimePoint stamp{};
  std::vector<ms::Duration> times;
  mover.advance(1s + 4ms);
  mover->event = [&](ms::Event& event) { stamp = event.time; };
  mover->step = [&](ms::Step& step) { times.push_back(step.time_of(stamp)); };
  mover->update = [&](ms::Frame& frame) {
    times.push_back(frame.step_time_of(stamp));
    EXPECT_EQ(frame.time_of(stamp), 1004ms);
  };
  mover.tap(ms::Key::space);
  mover.step();
  ASSERT_EQ(times.size(), 2U);
  for (const ms::Duration time : times) EXPECT_LT(std::chrono::abs(time - 502ms), 1us);
}

TEST(Time, AValueOutOfRangeIsRefusedAndChangesNothing) {
  const ms::Test<Mover> mover;
  EXPECT_TRUE(contains(message_of([&] { mover->set_time_scale(-1); }), "time scale of -1"));
  EXPECT_TRUE(contains(message_of([&] { mover->set_time_scale(std::nan("")); }), "time scale"));
  EXPECT_TRUE(contains(message_of([&] { mover->set_step_rate(0); }), "step_rate of 0"));
  EXPECT_TRUE(contains(message_of([&] { mover->set_frame_rate(-2); }), "frame_rate of -2"));
  EXPECT_EQ(mover->timing(), ms::Timing{});
}

TEST(InputState, OnEventSeesItAsOfThatEvent) {
  ms::Test<Mover> mover;
  std::string seen;
  mover->event = [&](ms::Event& event) {
    seen += mover->raw_input().down(ms::Key::left_control) ? 'c' : '-';
    if (const auto* const scroll = event.get_if<ms::MouseScrolled>()) {
      seen += scroll->modifiers.control ? 'C' : '_';
    }
  };
  mover.press(ms::Key::left_control);
  mover.scroll(1);
  mover.release(ms::Key::left_control);
  mover.scroll(1);
  mover.step();
  EXPECT_EQ(seen, "ccC--_");
  std::jthread{[&] {
    EXPECT_TRUE(contains(message_of([&] { std::ignore = mover->raw_input(); }), "frame thread"));
  }}.join();
}

TEST(InputState, KnowsTheLayoutsLetterBeforeAKeyIsPressed) {
  ms::Test<Mover> mover;
  EXPECT_EQ(mover->raw_input().letter(ms::Key::grave_accent), U'`');
  EXPECT_EQ(mover->raw_input().letter(ms::Key::world_1), 0U);
  mover.send(ms::LayoutChanged{"\xC3\xB9 x"});
  mover.step();
  EXPECT_EQ(mover->raw_input().letter(ms::Key::apostrophe), U'\u00F9');
  EXPECT_EQ(mover->raw_input().letter(ms::Key::comma), 0U);
  EXPECT_EQ(mover->raw_input().letter(ms::Key::minus), U'x');
  EXPECT_EQ(mover->raw_input().letter(ms::Key::escape), 0U);
}

class LiveTime : public EveryMode {};
IN_EVERY_MODE(LiveTime);

TEST_P(LiveTime, AnotherThreadWakesALoopThatSleepsForLong) {
  ms::Options options = plain();
  options.frame_rate = 0.001;
  options.on_demand = true;
  Script app{options};
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return app.statistics().frames == 1; }));
    app.set_frame_rate(0);
    app.set_on_demand(false);
    app.wait_for_frames(50);
    EXPECT_EQ(app.timing().frame_rate, 0);
  });
}

TEST_P(LiveTime, ALatePointerIsFixedForItsFrameAndIsTheNextFramesInput) {
  Script app{plain()};
  double simulated = 0;
  Latch drawn;
  app.update = [&](ms::Frame& frame) {
    simulated += frame.input().pointer_delta().x;
    if (frame.index() == 1) drawn.wait();
    if (frame.index() == 3) app.quit();
    if (frame.index() > 0) return;
    const auto move = [&](double dx) {
      app.window().inject(ms::MouseMoved{.dx = dx});
      app.main_queue().sync([] {});
    };
    move(3);
    move(4);
    frame.draw([&, move](ms::Gpu& gpu) {
      EXPECT_EQ(gpu.late_pointer(), (ms::Point{7, 0}));
      move(10);
      EXPECT_EQ(gpu.late_pointer(), (ms::Point{7, 0}));
      drawn.open();
    });
    app.gl_queue().async([](ms::Gpu& gpu) {
      EXPECT_TRUE(
          contains(message_of([&] { std::ignore = gpu.late_pointer(); }), "outside a draw"));
    });
    app.gl_queue().sync([] {});  // So that no later frame replaces this one.
  };
  app.run();
  EXPECT_EQ(simulated, 17);
}

}  // namespace
