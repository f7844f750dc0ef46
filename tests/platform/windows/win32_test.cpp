// The public headers come after windows.h on purpose.
#include <windows.h>

#include <filesystem>
#include <mainspring/flags.hpp>
#include <mainspring/replay.hpp>
#include <mainspring/testing.hpp>

#include "support/gl.hpp"
#include "support/script.hpp"

namespace {

HWND handle_of(const ms::Window& window) {
  return std::bit_cast<HWND>(window.native_handles().window);
}

// Wine has no vblank of a monitor, so that source must give way to the compositor's.
TEST(Win32Clock, TheSystemsVblankGivesThePeriod) {
  Script app{{.window = {.size = {320, 240}}}};
  app.run_beside([&] {
    const bool locked = eventually([&] {
      const ms::FrameStatistics now = app.statistics();
      const bool is_systems = now.clock == ms::ClockKind::monitor_vblank ||
                              now.clock == ms::ClockKind::compositor_vblank;
      return is_systems &&
             std::abs(ms::to_seconds(now.refresh_period) * app.window().refresh_rate() - 1) < 0.05;
    });
    EXPECT_TRUE(locked) << to_string(app.statistics());
  });
}

class ModalLoop : public testing::TestWithParam<std::tuple<ms::Threads, WPARAM>> {
 protected:
  ModalLoop() {
    app.update = [](ms::Frame& frame) {
      frame.draw([](ms::Gpu& gpu) { Gl{gpu}.clear({0, 0, 255, 255}); });
    };
  }

  // The dialog queue is served only at the top of the loop, so its standing still is the proof.
  void enter() {
    app.wait_for_frames(1);
    PostMessageW(window, WM_SYSCOMMAND, std::get<WPARAM>(GetParam()), 0);
    PostMessageW(window, WM_KEYDOWN, VK_RIGHT, 0);
    EXPECT_TRUE(eventually([&] { return app.main_queue().sync(GetCapture) == window; }));
    app.dialog_queue().async([this] { left = true; });
  }

  Script app{{.window = {.size = {320, 240}}, .threads = std::get<ms::Threads>(GetParam())}};
  HWND window = handle_of(app.window());
  std::atomic<bool> left = false;
};
INSTANTIATE_TEST_SUITE_P(, ModalLoop,
                         testing::Combine(testing::Values(ms::Threads::frame, ms::Threads::split),
                                          testing::Values(SC_MOVE, SC_SIZE)));

TEST_P(ModalLoop, FramesResizesAndTasksGoOnAndQuitEndsIt) {
  const int status = app.run_beside([&] {
    enter();
    const ms::TimePoint start = ms::Clock::now();
    const std::uint64_t swaps = app.statistics().swaps;
    app.wait_for_frames(60);
    EXPECT_GT(app.statistics().swaps, swaps);
    ms::log::info("In the loop: {:.1f} frames a second.",
                  60 / ms::to_seconds(ms::Clock::now() - start));

    const ms::WindowState before = app.window().state();
    EXPECT_TRUE(eventually([&] {
      PostMessageW(window, WM_KEYDOWN, VK_RIGHT, 0);
      app.wait_for_frames(1);
      const ms::WindowState now = app.window().state();
      return std::get<WPARAM>(GetParam()) == SC_SIZE ? now.size != before.size
                                                     : now.position != before.position;
    }));
    for (int i = 0; i < 100; ++i) app.main_queue().sync([] {});
    EXPECT_FALSE(left);
    app.quit(4);
  });
  EXPECT_EQ(status, 4);
}

TEST_P(ModalLoop, ClosingAWindowFromATaskInItWaitsForItsEnd) {
  const auto second = app.open_window({.size = {200, 100}});
  window = handle_of(*second);
  app.run_beside([&] {
    enter();
    app.main_queue().sync([&] { app.close_window(*second); });
    EXPECT_TRUE(eventually([&] { return second->is_closed(); }));
    app.wait_for_frames(5);
    EXPECT_TRUE(IsWindow(window));
    PostMessageW(window, WM_KEYDOWN, VK_ESCAPE, 0);
    EXPECT_TRUE(eventually([&] { return IsWindow(window) == 0; }));
  });
}

class Win32 : public EveryMode {};
IN_EVERY_MODE(Win32);

TEST_P(Win32, KeysArriveAndWindowsShareObjectsWhileTheContextIsInUse) {
  Script app{{.window = {.size = {320, 240}}, .threads = GetParam()}};
  const GLuint texture = Gl{app.window()}.make_texture();
  std::shared_ptr<ms::Window> second;
  app.update = [&](ms::Frame& frame) {
    if (frame.index() == 0) PostMessageW(handle_of(app.window()), WM_KEYDOWN, 'A', 0x1E << 16);
    if (frame.input().pressed(ms::Key::a)) second = app.open_window({.size = {100, 100}});
    if (!second) return;
    frame.draw(*second, [&](ms::Gpu& gpu) { app.quit(Gl{gpu}.is_texture(texture) ? 6 : 1); });
  };
  EXPECT_EQ(app.run(), 6);
}

TEST_P(Win32, CtrlCAndCtrlBreakQuitInGoodOrder) {
  // A console delivers an event by starting a thread here. Wine cannot ask it for one.
  const auto deliver = std::bit_cast<LPTHREAD_START_ROUTINE>(
      GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine"));
  for (const std::intptr_t event : {CTRL_C_EVENT, CTRL_BREAK_EVENT}) {
    Script app{plain()};
    app.attach = [&] {
      EXPECT_TRUE(
          CloseHandle(CreateThread(nullptr, 0, deliver, std::bit_cast<void*>(event), 0, nullptr)));
    };
    EXPECT_EQ(app.run(), 0);
  }
}

// The system ends the process when it gets its answer, so the program must exit before that.
TEST(Win32DeathTest, ClosingTheConsoleOrLoggingOffLeadsThroughOnDetach) {
  const auto end_by = [](const std::function<void()>& ask) {
    std::thread system;
    {
      Script app{{.window = {.size = {320, 240}}}};
      app.attach = [&] {
        system = std::thread{[&] { ask(), TerminateProcess(GetCurrentProcess(), 1); }};
      };
      app.detach = [] { std::fputs("detached", stderr); };
      app.run();
    }
    std::exit(7);  // NOLINT(concurrency-mt-unsafe)
  };
  const auto close_console = [] {
    std::bit_cast<LPTHREAD_START_ROUTINE>(
        GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine"))(
        std::bit_cast<void*>(std::intptr_t{CTRL_CLOSE_EVENT}));
  };
  const auto log_off = [] {
    EXPECT_TRUE(eventually([] { return FindWindowW(L"MainspringSession", nullptr) != nullptr; }));
    EnumWindows(
        [](HWND window, LPARAM) -> BOOL {
          DWORD process = 0;
          GetWindowThreadProcessId(window, &process);
          if (process == GetCurrentProcessId()) SendMessageW(window, WM_ENDSESSION, TRUE, 0);
          return TRUE;
        },
        0);
  };
  EXPECT_EXIT(end_by(close_console), testing::ExitedWithCode(7), "detached");
  EXPECT_EXIT(end_by(log_off), testing::ExitedWithCode(7), "detached");
}

TEST(Win32Paths, AUtf8ArgumentNamesTheRightFile) {
  const std::filesystem::path expected = L"snow \u2603.jsonl";
  const std::vector<std::string> arguments{"--headless", "--frames=2", "--record",
                                           "snow \xE2\x98\x83.jsonl"};
  const ms::Options options{.window = {.gl = {.api = ms::GlApi::none}}};
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(ms::Flags{""}.create<Script>(arguments, options)->run(), 0);
  EXPECT_TRUE(std::filesystem::remove(expected));
}

}  // namespace
