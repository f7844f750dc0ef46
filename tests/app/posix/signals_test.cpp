#include <csignal>

#include "support/script.hpp"

namespace {

class Signals : public EveryMode {};
IN_EVERY_MODE(Signals);

TEST_P(Signals, EachQuitsInGoodOrder) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, SIG_DFL);  // Whatever the test was started with.
    Script app{plain()};
    bool detached = false;
    app.attach = [signal] { std::raise(signal); };
    app.detach = [&] { detached = true; };
    EXPECT_EQ(app.run(), 0);
    EXPECT_TRUE(detached);
  }
}

TEST_P(Signals, OneThatTheProgramIgnoresStaysIgnored) {
  for (const int signal : {SIGTERM, SIGHUP}) {
    std::signal(signal, SIG_IGN);
    const Script app{plain()};
    EXPECT_EQ(std::signal(signal, SIG_DFL), SIG_IGN);
  }
}

TEST(SignalsDeathTest, ASecondCtrlCEndsAHungProgram) {
  const auto hang = [] {
    Script app{{.window = {.gl = {.api = ms::GlApi::none}}, .headless = true}};
    app.update = [](ms::Frame&) {
      std::ignore = eventually([] { return std::raise(SIGINT) != 0; });
    };
    app.run();
  };
  EXPECT_DEATH(hang(), "second Ctrl");
}

}  // namespace
