#include "display/desktop.hpp"
#include "rig/x11_seat.hpp"

namespace {

class X11 : public Desktop {
 protected:
  static std::string id_of(const ms::Window& window) {
    return std::to_string(window.native_handles().window);
  }
  void point_at(const ms::Window& window, int x, int y) {
    const ms::Position corner = window.state().position.value_or(ms::Position{});
    seat.move_to(corner.x + x, corner.y + y);
  }

  X11Seat seat;
};
IN_EVERY_MODE(X11);

TEST_P(X11, KeysTextAndThePointerArriveInOrder) {
  Script app{on_display()};
  use(app, [&] {
    seat.key(KEY_LEFTSHIFT, true);
    seat.tap(KEY_A);
    seat.key(KEY_LEFTSHIFT, false);
    expect(R"(key_pressed key=a repeat=false modifiers=shift letter="a")");
    expect(R"(text_entered text="A")");
    expect("key_released key=a");

    point_at(app.window(), 10, 20);
    point_at(app.window(), 30, 25);
    seat.click(1);
    seat.click(1);
    point_at(app.window(), 200, 200);  // The clicks must keep the place that they had.
    seat.click(4);
    expect("mouse_moved x=30 y=25 dx=20 dy=5");
    expect("mouse_pressed button=left x=30 y=25 modifiers=none clicks=1");
    expect("mouse_released button=left x=30 y=25");
    expect("mouse_pressed button=left x=30 y=25 modifiers=none clicks=2");
    expect("mouse_scrolled dx=0 dy=1");
  });
}

TEST_P(X11, AnIdleProgramHearsEveryKeyWhileAnotherThreadSwaps) {
  ms::Options options = on_display();
  options.on_demand = true;
  options.frame_rate = 0;
  Script app{options};
  app.update = [&](ms::Frame& frame) {
    if (frame.index() < 1000 && !app.window().state().focused) app.request_frame();
  };
  std::atomic<int> presses = 0;
  app.event = [&](const ms::Event& event) {
    presses += event.get_if<ms::MousePressed>() != nullptr ? 1 : 0;
  };
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return app.window().state().focused; }));
    point_at(app.window(), 50, 50);
    for (int click = 1; click <= 200; ++click) {
      app.request_frame();
      seat.click(1);
      ASSERT_TRUE(eventually([&] { return presses == click; }));
    }
  });
}

TEST_P(X11, AHeldKeyRepeatsAndIsLetGoWhenFocusIsLost) {
  Script app{on_display()};
  std::atomic<bool> down = false;
  app.update = [&](ms::Frame& frame) { down = frame.input().down(ms::Key::w); };
  use(app, [&] {
    seat.key(KEY_W, true);
    expect("key=w repeat=true");
    EXPECT_TRUE(down);
    std::ignore = app.open_window({.size = {100, 100}});
    expect("window_focused focused=false");
    EXPECT_TRUE(eventually([&] { return !down; }));
    seat.key(KEY_W, false);
  });
}

TEST_P(X11, TheWindowManagerAndTheProgramAgree) {
  Script app{on_display()};
  use(app, [&] {
    ms::Window& window = app.window();
    const std::string id = id_of(window);
    const auto property = [&](const char* name) { return run_command({"xprop", "-id", id, name}); };
    window.set_title("Caf\xC3\xA9 {}");
    window.set_limits({.smallest = ms::Size{200, 150}, .aspect = ms::Size{4, 3}});
    window.set_floating(true);
    EXPECT_TRUE(eventually([&] { return contains(property("_NET_WM_STATE"), "ABOVE"); }));
    EXPECT_TRUE(contains(run_command({"xdotool", "getwindowname", id}), "Caf\xC3\xA9 {}"));
    EXPECT_TRUE(contains(property("WM_NORMAL_HINTS"), "minimum size: 200 by 150"));
    EXPECT_TRUE(contains(property("WM_NORMAL_HINTS"), "aspect ratio: 4/3"));

    run_command({"xdotool", "windowsize", id, "400", "300"});
    expect("window_resized width=400 height=300");
    window.set_position({123, 234});
    expect("window_moved x=123 y=234");
    window.maximize();
    expect("window_maximized maximized=true");
    window.restore();
    expect("window_maximized maximized=false");
    window.minimize();
    expect("window_minimized minimized=true");
    app.wait_for_frames(2);
    window.restore();
    expect("window_minimized minimized=false");

    Latch detached;
    app.frame_queue().sync([&] { app.detach = [&] { detached.open(); }; });
    run_command({"wmctrl", "-i", "-c", id});
    detached.wait();
  });
}

TEST_P(X11, ALockedCursorMovesWithoutBoundAndWithoutAJump) {
  Script app{on_display()};
  std::atomic<int> travelled = 0;
  app.update = [&](ms::Frame& frame) {
    travelled += static_cast<int>(std::abs(frame.input().pointer_delta().x));
  };
  use(app, [&] {
    point_at(app.window(), 10, 10);
    expect("mouse_moved x=10 y=10");
    for (const auto mode : {ms::CursorMode::locked, ms::CursorMode::normal}) {
      app.wait_for_frames(2);
      travelled = 0;
      app.window().set_cursor_mode(mode);
      expect("dx=0 dy=0");
      const int steps = mode == ms::CursorMode::locked ? 40 : 1;
      for (int step = 0; step < steps; ++step) seat.move_by(50, 0);
      EXPECT_TRUE(eventually([&] { return travelled >= 50 * steps; }));
      app.wait_for_frames(3);
      EXPECT_EQ(travelled, 50 * steps);
    }
  });
}

class X11Once : public X11 {};
IN_MODES(X11Once, ms::Threads::frame);

TEST_P(X11Once, KeysKeepTheirPositionsAndGiveTheLettersAndTextOfTheLayout) {
  struct Layout {
    const char* name;
    std::uint32_t z_code;
    const char* z_position;
    std::uint32_t dead_circumflex;
  };
  for (const Layout layout : {Layout{"fr", KEY_W, "w", KEY_LEFTBRACE},
                              Layout{"de", KEY_Y, "y", KEY_GRAVE}, Layout{"us", KEY_Z, "z", 0}}) {
    seat.tap(KEY_LEFTSHIFT);  // The layout goes to the keyboard that typed last.
    run_command({"setxkbmap", layout.name});
    Script app{on_display()};
    use(app, [&] {
      const auto z_key = ms::from_name<ms::Key>(layout.z_position).value_or(ms::Key::unknown);
      EXPECT_EQ(app.frame_queue().sync([&] { return app.raw_input().letter(z_key); }), U'z');
      seat.key(KEY_LEFTCTRL, true);
      seat.tap(layout.z_code);
      run_command({"xdotool", "search", "--name", "Tested", "mousemove", "--window", "%1", "9", "9",
                   "click", "4"});
      seat.key(KEY_LEFTCTRL, false);
      expect(fmt::format(R"(key_pressed key={} repeat=false modifiers=control letter="z")",
                         layout.z_position));
      expect("mouse_scrolled dx=0 dy=1 modifiers=control");
      if (layout.dead_circumflex == 0) return;
      seat.tap(layout.dead_circumflex);
      seat.tap(KEY_E);
      expect("text_entered text=\"\xC3\xAA\"");
    });
  }
}

}  // namespace
