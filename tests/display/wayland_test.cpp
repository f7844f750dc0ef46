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

}  // namespace
