// The clock of whichever display the tests run on. EXPECTED_CLOCK names it.

#include <filesystem>

#include "display/desktop.hpp"

namespace {

std::string expected_clock() {
  const char* const name = std::getenv("EXPECTED_CLOCK");  // NOLINT(concurrency-mt-unsafe)
  return name != nullptr ? name : "EXPECTED_CLOCK is not set";
}

class Clocked : public Desktop {};
IN_EVERY_MODE(Clocked);

TEST_P(Clocked, TheSystemsClockGivesThePeriodAndEachFrameItsDisplayTime) {
  Script app{on_display()};
  ms::TimePoint last_start{};
  ms::TimePoint last_shown{};
  app.update = [&](ms::Frame& frame) {
    EXPECT_GT(frame.display_time(), std::exchange(last_start, ms::Clock::now()));
    EXPECT_GT(frame.display_time(), std::exchange(last_shown, frame.display_time()));
    frame.draw([](ms::Gpu& gpu) { Gl{gpu}.clear({0, 0, 255, 255}); });
  };
  app.run_beside([&] {
    const bool locked = eventually([&] {
      app.post_event(ms::MouseMoved{});
      const ms::FrameStatistics now = app.statistics();
      const bool tells_of_frames = now.clock != ms::ClockKind::x11_present;
      return ms::name_of(now.clock) == expected_clock() && now.lead.samples > 0 &&
             std::chrono::abs(now.refresh_period - 16'667us) < 1ms &&
             (now.input_to_picture.samples > 0) == tells_of_frames;
    });
    EXPECT_TRUE(locked) << to_string(app.statistics());
  });
}

TEST(ClockedExamples, EachRunsAndNamesTheClock) {
  for (const std::string name : {"snow", "vulkan"}) {
    if (!std::filesystem::exists(EXAMPLES_FOLDER "/" + name)) continue;
    Process program{{EXAMPLES_FOLDER "/" + name, "--frames=240", "--stats"}};
    EXPECT_EQ(program.wait(), 0) << program.errors();
    EXPECT_TRUE(contains(program.errors(), "240 frames"));
    EXPECT_TRUE(contains(program.errors(), "clock: " + expected_clock()));
  }
}

TEST(ClockedExamples, DisplayCheckPrintsAWholeReport) {
  const std::string report = run_command({EXAMPLES_FOLDER "/display_check"});
  for (const char* part :
       {"system  ", "OpenGL", "period  ", "lead", "input to picture", "missed refreshes"}) {
    EXPECT_TRUE(contains(report, part));
  }
  EXPECT_TRUE(contains(report, "clock   " + expected_clock()));
}

}  // namespace
