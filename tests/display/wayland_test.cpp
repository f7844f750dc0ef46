#include <csignal>
#include <filesystem>

#include "display/desktop.hpp"
#include "rig/virtual_seat.hpp"

namespace {

// A compositor gives no window the focus until its seat has a keyboard, so one lasts for all tests.
struct SeatForAllTests final : testing::Environment {
  void SetUp() override {
    if (std::getenv("SWAYSOCK") != nullptr) seat.emplace("fr");  // NOLINT(concurrency-mt-unsafe)
  }
  std::optional<VirtualSeat> seat;
};
auto* const shared =
    static_cast<SeatForAllTests*>(testing::AddGlobalTestEnvironment(new SeatForAllTests));

VirtualSeat& wayland_seat() { return shared->seat.value(); }

class Wayland : public Desktop {
 protected:
  static void sway(const std::string& command) { run_command({"swaymsg", command}); }
  ~Wayland() override { sway("workspace 1; output HEADLESS-1 scale 1"); }

  /// The colour in the middle of the screen.
  static std::string middle_pixel() {
    const std::string shot = run_command({"grim", "-t", "ppm", "-"});
    return shot.substr(shot.size() - std::size_t{3} * (640 * 240 + 320), 3);
  }
};
IN_EVERY_MODE(Wayland);

TEST_P(Wayland, ADrawHearsOfARealMoveAfterItsFrameBeganAndKnowsTheLayout) {
  Script app{on_display()};
  std::atomic<bool> heard = false;
  app.update = [&](ms::Frame& frame) {
    wayland_seat().move_to(frame.index() % 2 == 0 ? 0.5 : 0.52, 0.5);
    std::this_thread::sleep_for(2ms);
    frame.draw([&](ms::Gpu& gpu) { heard = heard || gpu.late_pointer().x != 0; });
  };
  use(app, [&] {
    EXPECT_TRUE(eventually([&] { return heard.load(); }));
    EXPECT_EQ(app.frame_queue().sync([&] { return app.raw_input().letter(ms::Key::w); }), U'z');
  });
  wayland_seat().move_to(0, 0);  // Or the cursor covers what other tests look at.
}

TEST_P(Wayland, RealInputArrivesAndThePictureIsShownAtScaleOneAndTwo) {
  for (const int scale : {1, 2}) {
    sway(fmt::format("output HEADLESS-1 scale {}", scale));
    Script app{on_display()};
    use(app, [&] {
      EXPECT_EQ(app.window().native_handles().system, ms::WindowSystem::wayland);
      EXPECT_TRUE(eventually([&] {
        const ms::WindowState state = app.window().state();
        return state.scale == scale && state.framebuffer.width == scale * state.size.width;
      }));
      EXPECT_TRUE(eventually([] { return middle_pixel() == std::string("\0\0\xFF", 3); }));

      for (const bool down : {true, false}) wayland_seat().key(KEY_W, down);
      expect(R"(key_pressed key=w repeat=false modifiers=none letter="z")");  // The seat is French.
      expect(R"(text_entered text="z")");
      wayland_seat().move_to(0.4, 0.4);
      wayland_seat().move_to(0.5, 0.5);
      for (const bool down : {true, false}) wayland_seat().button(BTN_RIGHT, down);
      const ms::Size size = app.window().size();
      expect(fmt::format("mouse_pressed button=right x={} y={}", size.width / 2, size.height / 2));

      app.set_clipboard("pasted");
      EXPECT_EQ(read_clipboard(app).text, "pasted");
    });
  }
}

TEST_P(Wayland, AHiddenWindowKeepsUpdatingComesBackAndClosesWhileHidden) {
  Script app{on_display()};
  std::atomic<bool> visible = true;
  app.update = [&](ms::Frame& frame) { visible = frame.visible(); };
  use(app, [&] {
    for (const bool show : {false, true, false}) {
      sway(show ? "workspace 1" : "workspace 2");
      EXPECT_TRUE(eventually([&] { return visible == show; }));
      app.wait_for_frames(2);
      const std::uint64_t swaps = app.statistics().swaps;
      app.wait_for_frames(4);
      EXPECT_EQ(app.statistics().swaps > swaps, show);
    }
    Latch detached;
    app.frame_queue().sync([&] { app.detach = [&] { detached.open(); }; });
    sway("[title=Tested] kill");
    detached.wait();
  });
}

TEST_P(Wayland, TheCompositorsResizeArrivesAndPacingNeedsNoThreadZero) {
  Script app{on_display()};
  use(app, [&] {
    sway("border none, resize set 400 300");
    expect("window_resized width=400 height=300");
    if (GetParam() == ms::Threads::single) return;
    app.main_queue().sync([&] {
      const std::uint64_t swaps = app.statistics().swaps;
      EXPECT_TRUE(eventually([&] { return app.statistics().swaps > swaps + 20; }));
    });
  });
}

TEST_P(Wayland, AHeldKeyRepeats) {
  Script app{on_display()};
  use(app, [&] {
    wayland_seat().key(KEY_B, true);
    for (int repeat = 0; repeat < 3; ++repeat) expect("key=b repeat=true");
    wayland_seat().key(KEY_B, false);
    expect("key_released key=b");
  });
}

TEST_P(Wayland, ThreadZeroChangesNoWindowInTheMiddleOfAPresent) {
  ms::Options options = on_display();
  options.window.gl.api = ms::GlApi::none;
  Script app{options};
  Latch presenting;
  Journal order;
  app.window().set_presenter({.present = [&](bool /*vsync*/) {
    if (presenting.is_open()) return false;
    presenting.open();
    std::this_thread::sleep_for(30ms);
    order.add("presented");
    return false;
  }});
  app.run_beside([&] {
    presenting.wait();
    app.main_queue().sync([&] {
      app.window().set_title("Changed");
      app.window().apply_changes();
      order.add("changed");
    });
  });
  EXPECT_EQ(order.text(), "presented changed");
}

TEST_P(Wayland, APresenterMayWaitForThreadZeroAndHaveNoFrame) {
  ms::Options options = on_display();
  options.window.gl.api = ms::GlApi::none;
  Script app{options};
  std::atomic<int> presents = 0;
  app.window().set_presenter({.present = [&](bool /*vsync*/) {
    if (presents++ == 0) app.main_queue().sync([] {});
    return false;
  }});
  app.run_beside([&] { EXPECT_TRUE(eventually([&] { return presents > 30; })); });
}

#ifdef EXAMPLES_FOLDER
TEST_P(Wayland, VulkanWithFifoComesBackAndQuitsWhileHidden) {
  if (!std::filesystem::exists(EXAMPLES_FOLDER "/vulkan"))
    GTEST_SKIP() << "It needs Vulkan's headers.";
  Process vulkan{{EXAMPLES_FOLDER "/vulkan", "--threads", std::string{ms::name_of(GetParam())}}};
  for (int round = 0; round < 2; ++round) {
    sway("workspace 1");
    const std::string before = middle_pixel();
    EXPECT_TRUE(eventually([&] {  // It pulses in red.
      const std::string now = middle_pixel();
      return now != before && now[0] != now[1];
    }));
    sway("workspace 2");
    std::this_thread::sleep_for(200ms);
  }
  vulkan.signal(SIGTERM);
  EXPECT_EQ(vulkan.wait(), 0) << vulkan.errors();
}
#endif

class WaylandTransfers : public Wayland {
 protected:
  /// Also proves that thread 0 goes on, and gives the clipboard a fresh serial number.
  void type_a_key() {
    EXPECT_TRUE(eventually([&] { return app.window().state().focused; }));
    for (const bool down : {true, false}) wayland_seat().key(KEY_B, down);
    expect("key_released key=b");
  }

  /// Drags from a window in the corner to the middle of the screen.
  static void drag(const Process& source) {
    EXPECT_TRUE(eventually([] {
      return Process{{"swaymsg", "[title=Source] border none, move position 0 0"}}.wait() == 0;
    }));
    wayland_seat().move_to(0.05, 0.05);
    wayland_seat().move_to(0.06, 0.06);
    wayland_seat().button(BTN_LEFT, true);
    EXPECT_TRUE(eventually([&] {
      for (const double place : {0.51, 0.5}) wayland_seat().move_to(place, place);
      return contains(source.errors(), "Over a target");
    }));
    wayland_seat().button(BTN_LEFT, false);
  }

  Script app{on_display()};
};
IN_MODES(WaylandTransfers, ms::Threads::frame);

TEST_P(WaylandTransfers, APasterThatLeavesOrStallsHoldsUpNoOther) {
  use(app, [&] {
    const std::string text(20'000'000, 'x');  // NOLINT(bugprone-string-constructor)
    type_a_key();
    app.set_clipboard(text);
    EXPECT_TRUE(eventually([] {
      return run_command({"sh", "-c", "wl-paste | head -c 5"}) == "xxxxx";
    }));
    const Process stalled{{"bash", "-c", "exec < <(wl-paste); head -c 1; exec sleep 60"}};
    EXPECT_TRUE(eventually([&] { return stalled.output() == "x"; }));
    EXPECT_TRUE(run_command({"wl-paste", "-n"}) == text);
    type_a_key();
  });
}

TEST_P(WaylandTransfers, AnOwnerThatHangsGivesAnErrorAndStopsNothing) {
  use(app, [&] {
    const Process owner{{"wl-copy", "--foreground", "theirs"}};
    EXPECT_TRUE(eventually([&] { return read_clipboard(app).text == "theirs"; }));
    owner.signal(SIGSTOP);
    Journal answer;
    app.read_clipboard([&](const ms::ClipboardText& read) { answer.add(read.error.value_or("")); });
    type_a_key();
    EXPECT_TRUE(eventually([&] { return contains(answer.text(), "did not answer"); }));
  });
}

TEST_P(WaylandTransfers, ADropArrivesOnceAndASourceThatHangsIsLeft) {
  const LogCapture log;
  use(app, [&] {
    {
      const Process source{{DRAG_SOURCE, "file:///a%20b\r\nfile://no-slash"}};
      drag(source);
      expect(R"(files_dropped paths=["/a b")");
    }
    {
      const Process source{{DRAG_SOURCE}};
      drag(source);
      EXPECT_TRUE(eventually([&] { return contains(log.text(), "A drop was ignored"); }));
      app.main_queue().sync([] {});
    }
    type_a_key();
    EXPECT_EQ(events.text().find("files_dropped"), events.text().rfind("files_dropped"));
  });
}

}  // namespace
