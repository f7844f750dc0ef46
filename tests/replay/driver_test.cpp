#include <mainspring/testing.hpp>

#include "support/gl.hpp"
#include "support/script.hpp"

namespace {

const ms::Options no_gl{.window = {.gl = {.api = ms::GlApi::none}}};

TEST(Driver, GivesEveryKindOfInputToTheNextFrame) {
  ms::Test<Script> test{no_gl};
  ms::Input input;
  Journal events;
  test->update = [&](ms::Frame& frame) { input = frame.input(); };
  test->event = [&](const ms::Event& event) { events.add(to_string(event)); };
  test.press(ms::Key::left_control);
  test.tap(ms::Key::z);
  test.type("h\xC3\xA9");
  test.click({3, 4});
  test.scroll(2);
  test.resize({90, 70});
  test.plug_gamepad(1);
  test.press(ms::GamepadButton::start, 1);
  test.move(ms::GamepadAxis::left_x, -0.5, 1);
  test.settle();
  EXPECT_EQ(events.text(), "");

  test.step();
  EXPECT_TRUE(contains(events.text(), R"(key=z repeat=false modifiers=control letter="z")"));
  EXPECT_EQ(input.text(), "h\xC3\xA9");
  EXPECT_TRUE(input.pressed(ms::MouseButton::left) && input.down({ms::GamepadButton::start, 1}));
  EXPECT_EQ(input.pointer(), (ms::Point{3, 4}));
  EXPECT_EQ(input.scroll().y, 2);
  EXPECT_EQ(input.axis(ms::GamepadAxis::left_x, 1), -0.5);
  EXPECT_EQ(test->window().size(), (ms::Size{90, 70}));
}

TEST(Driver, AnHourRunsEveryFrameStepAndTimerAtItsExactTime) {
  struct Counter final : ms::Application {
    Counter() : Application({.window = no_gl.window, .frame_rate = 10, .step_rate = 25}) {}
    void on_step(ms::Step& /*step*/) override { ++steps; }
    int steps = 0;
  };
  ms::Test<Counter> test;
  int ticks = 0;
  test->scope().every(ms::global_queue(), 7s, [&] { EXPECT_EQ(test.now(), ++ticks * 7s); });
  test.advance(1h);
  EXPECT_EQ(test->statistics().frames, 36'001U);
  EXPECT_EQ(test->steps, 90'000);
  EXPECT_EQ(ticks, 514);
}

TEST(Driver, SettleFollowsWorkAcrossQueuesAndGivesUpOnEndlessWork) {
  ms::Test<Script> test{no_gl};
  int hops = 0;
  test->spawn([&]() -> ms::Task<> {
    for (; hops < 50; ++hops) {
      co_await ms::global_queue(ms::Priority::blocking);
      test->main_queue().sync([] {});
      co_await ms::Queue::serial("passing");
      co_await test->gl_queue();
    }
  });
  test.settle();
  EXPECT_EQ(hops, 50);

  test->spawn([&]() -> ms::Task<> {
    for (;;) co_await test->frame_queue();
  });
  EXPECT_TRUE(contains(message_of<ms::Error>([&] { test.settle(20ms); }), "did not settle"));
}

TEST(Driver, WaitsForShortWorkBesideTasksThatStay) {
  ms::Test<Script> test{no_gl};
  const ms::Queue reader = ms::Queue::serial("reader", ms::Priority::blocking);
  const ms::Queue& blocking = ms::global_queue(ms::Priority::blocking);
  for (const ms::Queue& queue : {reader, blocking}) {
    test->scope().async(queue, [&] {
      while (!test->scope().stopped()) std::this_thread::sleep_for(1ms);
    });
  }
  test.step(100);
  std::atomic<bool> done = false;
  test->scope().async(blocking, [&] {
    std::this_thread::sleep_for(5ms);
    done = true;
  });
  test.settle();
  EXPECT_TRUE(done);
  EXPECT_EQ(test.quit(), 0);
}

TEST(Driver, ReadsThePictureAndSeesTheEnd) {
  ms::Test<Script> test{ms::Options{.window = {.size = {8, 8}}}};
  test->update = [](ms::Frame& frame) {
    frame.draw([](ms::Gpu& gpu) { Gl{gpu}.clear({1, 2, 3, 255}); });
  };
  test.step();
  EXPECT_EQ(test.picture().at(7, 7), (ms::Color{1, 2, 3, 255}));
  test.send(ms::WindowClose{});
  test.step(100);
  EXPECT_EQ(test.exit_code(), 0);
  EXPECT_TRUE(contains(message_of([&] { test.step(); }), "has quit"));
}

TEST(Driver, AHooksExceptionComesOutOfTheStep) {
  ms::Test<Script> test{no_gl};
  test->update = [](ms::Frame&) { throw std::range_error("bug"); };
  EXPECT_THROW(test.step(), std::range_error);
  EXPECT_EQ(test.exit_code(), 1);
}

TEST(Driver, IsHeadlessWhateverPlatformTheProgramAsksFor) {
  ms::Options options{.window = {.gl = {.api = ms::GlApi::none}}};
  options.platform = []() -> std::unique_ptr<ms::Platform> { throw std::range_error("made"); };
  EXPECT_NO_THROW(ms::Test<ms::Application>{options}.step());
}

}  // namespace
