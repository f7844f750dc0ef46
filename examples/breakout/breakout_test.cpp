// How a program's own tests drive it: unchanged, with no display and no sleeping.

#include "breakout.hpp"

#include <gtest/gtest.h>

#include <mainspring/replay.hpp>
#include <mainspring/testing.hpp>

namespace ms = mainspring;
using namespace std::chrono_literals;

namespace {

TEST(Breakout, AServedBallKnocksABrickOutOfTheStateAndThePicture) {
  ms::Test<Breakout> breakout;
  breakout.step();
  const std::size_t bricks = breakout->game().bricks.size();
  const ms::Color blue{0x3E, 0x8B, 0xDD, 255};
  EXPECT_EQ(breakout.picture().at(500, 184), blue);

  breakout.tap(ms::Key::space);
  breakout.advance(1200ms);
  EXPECT_EQ(breakout->game().bricks.size(), bricks - 1);
  EXPECT_EQ(breakout->game().score, 10);
  EXPECT_NE(breakout.picture().at(500, 184), blue);
}

TEST(Breakout, KeysThePointerAndAStickEachMoveThePaddle) {
  ms::Test<Breakout> breakout;
  breakout.press(ms::Key::right);
  breakout.advance(250ms);
  breakout.release(ms::Key::right);
  EXPECT_NEAR(breakout->game().paddle.x, 250, 0.01);

  breakout.move_to({200, 0});
  breakout.step(2);
  EXPECT_EQ(breakout->game().paddle.x, 70);

  breakout.plug_gamepad();
  breakout.move(ms::GamepadAxis::left_x, -1);
  breakout.advance(1s);
  EXPECT_EQ(breakout->game().paddle.x, 0);
}

TEST(Breakout, PausingStopsTheBall) {
  ms::Test<Breakout> breakout;
  breakout.step();
  breakout.tap(ms::Key::space);
  breakout.advance(100ms);
  breakout.tap(ms::Key::p);
  breakout.step();
  const double height = breakout->game().ball.y;
  breakout.advance(1s);
  EXPECT_EQ(breakout->game().ball.y, height);
  breakout.tap(ms::Key::p);
  breakout.step(2);
  EXPECT_LT(breakout->game().ball.y, height);
}

TEST(Breakout, SlowMotionAndTheMenuSetThePace) {
  ms::Test<Breakout> breakout;
  const auto paddle_travel = [&] {
    const double before = breakout->game().paddle.x;
    breakout.press(ms::Key::left);
    breakout.advance(200ms);
    breakout.release(ms::Key::left);
    return before - breakout->game().paddle.x;
  };
  breakout.press(ms::Key::s);
  EXPECT_NEAR(paddle_travel(), 16, 0.01);
  breakout.release(ms::Key::s);

  for (const ms::Key key : {ms::Key::p, ms::Key::left, ms::Key::left, ms::Key::down, ms::Key::right,
                            ms::Key::down, ms::Key::left, ms::Key::p}) {
    breakout.tap(key);
    breakout.step();
  }
  EXPECT_EQ(breakout->timing(),
            (ms::Timing{.frame_rate = 30, .step_rate = 240, .time_scale = 0.5}));
  EXPECT_NEAR(paddle_travel(), 32, 1.5);
}

TEST(Breakout, ALevelReadsAsAnEditorSavesIt) {
  EXPECT_EQ(parse_level("\xEF\xBB\xBF#.#\r\n\r\n## \r\n").size(), 4U);
  EXPECT_THROW(std::ignore = parse_level("##\n#x\n"), std::runtime_error);
}

// Made with `breakout --fps 20 --record rally.jsonl`.
TEST(Breakout, ARecordedRallyEndsWithItsScore) {
  const ms::Launch launch{[](ms::Options& options) {
    options.headless = true;
    options.taps.push_back(ms::replay_from(BREAKOUT_FOLDER "/rally.jsonl"));
  }};
  Breakout breakout;
  breakout.run();
  EXPECT_EQ(breakout.game().score, 10);
  EXPECT_EQ(breakout.game().lives, 2);
}

}  // namespace
