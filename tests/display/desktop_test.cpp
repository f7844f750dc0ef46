// What must hold on X11 and on Wayland alike.

#include "display/desktop.hpp"

#include <csignal>
#include <filesystem>

#include "support/random_program.hpp"

void kill_display_server() {
  const char* const server = std::getenv("DISPLAY_SERVER_PID");  // NOLINT(concurrency-mt-unsafe)
  ASSERT_NE(server, nullptr) << "Run this under tests/rig/with-display.";
  kill(std::stoi(server), SIGKILL);
}

std::size_t count_threads() {
  const std::filesystem::directory_iterator threads{"/proc/self/task"};
  return static_cast<std::size_t>(std::distance(begin(threads), end(threads)));
}

namespace {

class AnyDisplay : public Desktop {};
IN_EVERY_MODE(AnyDisplay);

TEST_P(AnyDisplay, AStormOfAThousandResizesKeepsEachFrameTrueToItsEvents) {
  Script app{on_display()};
  ms::PixelSize seen = app.window().framebuffer_size();
  auto& checker = app.push_layer<ScriptedLayer>();
  checker.event = [&](const ms::Event& event) {
    if (const auto* const now = event.get_if<ms::FramebufferResized>())
      seen = {now->width, now->height};
  };
  checker.update = [&](ms::Frame& frame) {
    EXPECT_EQ(app.window().framebuffer_size(), seen);
    frame.draw([size = seen](ms::Gpu& gpu) {
      EXPECT_EQ(Gl{gpu}.integers(GL_VIEWPORT), (std::array{0, 0, size.width, size.height}));
    });
  };
  use(app, [&] {
    for (int i = 0; i < 1000; ++i) {
      app.window().set_size({100 + i % 200, 100 + i % 150});
      app.main_queue().sync([] {});
      if (i % 50 == 0) app.wait_for_frames(1);
    }
    EXPECT_TRUE(eventually([&] {
      app.window().set_size({222, 111});
      return app.window().size() == ms::Size{222, 111};
    }));
  });
}

TEST_P(AnyDisplay, AWindowThatNothingDrawsInSurvivesShrinking) {
  Script app{on_display()};
  EXPECT_EQ(0, app.run_beside([&] {
    for (const ms::Size size : {ms::Size{600, 400}, ms::Size{120, 100}}) {
      EXPECT_TRUE(eventually([&] {
        app.window().set_size(size);
        return app.window().size() == size;
      }));
      app.wait_for_frames(3);
    }
  }));
}

// The full count takes minutes, so it is for `./dev stress`.
TEST_P(AnyDisplay, WindowsOpenAndCloseWhileFramesDrawInThem) {
  const char* const count = std::getenv("TEST_WINDOWS");  // NOLINT(concurrency-mt-unsafe)
  int left = count != nullptr ? std::stoi(count) : 30;
  ms::Options options = on_display();
  options.window.vsync = false;
  options.frame_rate = 300;
  Script app{options};
  std::array<std::shared_ptr<ms::Window>, 3> windows;
  std::atomic<int> draws = 0;
  const int wanted = left;
  app.update = [&](ms::Frame& frame) {
    for (auto& window : windows) {
      if (!window && left > 0) --left, window = app.open_window({.size = {120, 80}});
      if (!window || !frame.visible(*window)) continue;
      frame.draw(*window, [](ms::Gpu& gpu) { Gl{gpu}.clear({255, 0, 0, 255}); });
      app.close_window(*std::exchange(window, nullptr));
      if (++draws == wanted) app.quit(9);
    }
  };
  EXPECT_EQ(app.run(), 9);
}

TEST_P(AnyDisplay, GoesFullscreenAndBackToWhereItWas) {
  Script app{on_display()};
  use(app, [&] {
    const ms::WindowState before = app.window().state();
    const ms::Monitor monitor = app.monitors().at(0);
    EXPECT_FALSE(monitor.name.empty() || monitor.modes.empty());
    app.window().set_fullscreen(ms::Fullscreen{.monitor = monitor.id});
    expect("window_fullscreen fullscreen=true");
    EXPECT_TRUE(eventually([&] { return app.window().framebuffer_size() == monitor.mode.size; }));
    // sway takes a frame of the full size that arrives after the way back for a wish to resize.
    const std::uint64_t swaps = app.statistics().swaps;
    EXPECT_TRUE(eventually([&] { return app.statistics().swaps > swaps + 3; }));
    app.window().set_fullscreen(std::nullopt);
    EXPECT_TRUE(eventually([&] { return app.window().state() == before; })) << events.text();
  });
}

TEST_P(AnyDisplay, AWindowThatTheProgramHidesSkipsItsSwapsAndComesBack) {
  Script app{on_display()};
  std::atomic<bool> visible = true;
  app.update = [&](ms::Frame& frame) { visible = frame.visible(); };
  use(app, [&] {
    for (const bool show : {false, true, false, true}) {
      app.window().set_visible(show);
      EXPECT_TRUE(eventually([&] { return visible == show; }));
      app.wait_for_frames(3);
      const std::uint64_t swaps = app.statistics().swaps;
      if (show) {
        EXPECT_TRUE(eventually([&] { return app.statistics().swaps > swaps + 2; }));
      } else {
        app.wait_for_frames(3);
        EXPECT_EQ(app.statistics().swaps, swaps);
      }
    }
  });
}

TEST_P(AnyDisplay, EverySetterWorksOrSaysThatItIsUnsupported) {
  const LogCapture log;
  Script app{on_display()};
  const ms::Picture dot{{2, 2}, std::vector<ms::Color>(4, {255, 0, 0, 255})};
  use(app, [&] {
    ms::Window& window = app.window();
    for (const bool on : {true, false}) {
      window.set_floating(on);
      window.set_decorated(!on);
      window.set_resizable(!on);
      window.set_click_through(on);
      window.set_opacity(on ? 0.5 : 1);
      window.set_icon(on ? std::vector{dot} : std::vector<ms::Picture>{});
      window.set_cursor(on ? ms::Cursor{ms::CursorImage{dot}} : ms::CursorShape::not_allowed);
      window.set_cursor_mode(on ? ms::CursorMode::confined : ms::CursorMode::normal);
      window.set_vsync(!on);
      window.set_position({40, 50});
      window.warp_pointer({5, 5});
      window.request_attention();
      app.main_queue().sync([] {});
      app.wait_for_frames(2);
    }
    for (const std::string_view name : ms::names_of<ms::Feature>()) {
      const auto feature = ms::from_name<ms::Feature>(name).value_or(ms::Feature{});
      if (feature == ms::Feature::exclusive_fullscreen) continue;
      const std::string warning = fmt::format("Feature::{} is unsupported", name);
      EXPECT_EQ(static_cast<bool>(contains(log.text(), warning)), !window.supports(feature))
          << name;
      EXPECT_EQ(log.text().find(warning), log.text().rfind(warning));
    }
    EXPECT_EQ(window.state().position.has_value(), window.supports(ms::Feature::position));
  });
}

TEST_P(AnyDisplay, EventsFramesAndTheClipboardGoOnWhileADialogIsOpen) {
  Script app{on_display()};
  Latch opened;
  Latch dismissed;
  app.dialog_queue().async([&] { opened.open(), dismissed.wait(); });
  use(app, [&] {
    opened.wait();
    app.window().set_size({222, 111});
    expect("window_resized width=222 height=111");
    EXPECT_FALSE(read_clipboard(app).error);
    const auto second = app.open_window({.size = {100, 100}});
    expect("window_opened");
    dismissed.open();
  });
}

TEST(DisplayLoop, AHandMadeOneIsPacedAndGoesOnWhileItsWindowIsHidden) {
  const auto platform = ms::Platform::desktop();
  const auto window = platform->open_window({.size = {200, 100}}, {});
  window->make_current();
  for (const bool visible : {true, false, true}) {
    window->set_visible(visible);
    const ms::TimePoint start = ms::Clock::now();
    for (int frame = 0; frame < 20; ++frame) {
      window->wait_for_frame();
      platform->run_once({});
      Gl{*window}.clear({0, 0, 255, 255});
      window->swap_buffers();
    }
    EXPECT_GT(ms::Clock::now() - start, visible ? 200ms : 500ms);  // No frame comes early.
  }
}

TEST(DisplayMisuse, EachMistakeNamesItsFixAndLeavesNothingBehind) {
  Script{{.frames = 1}}.run();  // The driver's own threads stay after their first use.
  const std::size_t threads = count_threads();
  const auto message = [](const ms::Options& options) {
    return message_of<ms::Error>([&] { Script{options}; });
  };
  for (const int major : {4, 9}) {
    EXPECT_TRUE(contains(message({.window = {.gl = {.major = major, .minor = 9}}}),
                         ".9 core is not available"));
  }
  EXPECT_TRUE(contains(message({.window = {.size = {0, 0}}}), "Use 1 to 16384"));
  EXPECT_TRUE(contains(message({.gamepads = {.mappings = "0123,Short,a:b0"}}), "SDL's format"));
  std::thread{[&] { EXPECT_TRUE(contains(message({}), "main thread")); }}.join();
  {
    const Script first{
        {.gamepads = {.mappings = "\xEF\xBB\xBF# A comment\r\n\r\n"
                                  "03000000aaaa0000bbbb000000000000,Pad,a:b0,\r\n"}}};
    EXPECT_TRUE(contains(message({}), "GLFW allows only one"));
  }
  EXPECT_TRUE(eventually([&] { return count_threads() <= threads; }));
  EXPECT_EQ(Script{{.frames = 1}}.run(), 0);
}

TEST(DisplayStress, RandomProgramsEndInGoodOrder) {
  for (unsigned seed = 0; seed < 18; ++seed) {
    ASSERT_EQ(run_random_program(seed, {.headless = false, .gl = true}), "") << "seed " << seed;
  }
}

// It ends the display, so it has one to itself.
TEST(LostDisplayDeathTest, DetachesAndEndsWithAMessageAndAFailure) {
  const auto lose_display = [] {
    std::_Exit(ms::run([] {
      auto app = std::make_unique<Script>(ms::Options{});
      app->update = [](ms::Frame& frame) {
        if (frame.index() == 5) kill_display_server();
      };
      app->detach = [] { std::fputs("detached", stderr); };
      return app;
    }));
  };
  EXPECT_EXIT(lose_display(), testing::ExitedWithCode(1),
              "detached.*connection to the .* was lost");
}

}  // namespace
