#include <set>

#include "support/gl.hpp"
#include "support/script.hpp"

namespace {

class Drawing : public EveryMode {};
IN_EVERY_MODE(Drawing);

TEST_P(Drawing, DrawsAndTasksFormOneOrderedStream) {
  Script app{for_frames(1)};
  Journal journal;
  const auto note = [&](const char* text) { return [&journal, text] { journal.add(text); }; };
  app.update = [&](ms::Frame& frame) {
    app.gl_queue().async(note("1"));
    frame.draw(note("2"));
    app.gl_queue().async(note("3"));
    frame.draw(note("4"));
    app.gl_queue().sync(note("5"));
    frame.draw(note("6"));
  };
  app.run();
  EXPECT_EQ(journal.text(), "1 2 3 4 5 6");
}

TEST_P(Drawing, TheLastPictureIsTheLastFrameAtItsSizeAndTheRightWayUp) {
  ms::Picture picture;
  ms::Options options = with_gl();
  options.last_picture = [&](const ms::Picture& last) { picture = last; };
  Script app{options};
  app.window().set_size({30, 20});
  std::uint8_t red = 0;
  app.update = [&](ms::Frame& frame) {
    frame.draw([now = ++red](ms::Gpu& gpu) {
      const Gl gl{gpu};
      EXPECT_EQ(gl.integers(GL_VIEWPORT)[2], gpu.framebuffer_size().width);
      gl.clear({now, 0, 0, 0});
      gl.clear({0, 0, 255, 0}, {.width = 30, .height = 1});
    });
  };
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return app.window().size().width == 30; }));
    app.wait_for_frames(3);
  });
  ASSERT_EQ(picture.size, (ms::PixelSize{30, 20}));
  EXPECT_EQ(picture.at(29, 0), (ms::Color{red, 0, 0, 255}));
  EXPECT_EQ(picture.at(0, 19), (ms::Color{0, 0, 255, 255}));
}

TEST_P(Drawing, TheContextIsCurrentInTheConstructorAndTheDestructor) {
  Script app{for_frames(2, with_gl())};
  const GLuint texture = Gl{app.window()}.make_texture();
  app.destroyed = [&] { EXPECT_TRUE(Gl{app.window()}.is_texture(texture)); };
  app.update = [&](ms::Frame&) {
    const auto use = [&] { EXPECT_TRUE(Gl{app.window()}.is_texture(texture)); };
    EXPECT_TRUE(contains(message_of(use),
                         GetParam() == ms::Threads::split ? "Call it in a draw" : "no exception"));
  };
  app.run();
}

/// It notes whether its own window's context was current at its end.
struct Witness {
  Witness(const ms::Window& own, Journal& notes) : window(own), journal(notes) {}
  ~Witness() {
    journal.add(message_of([&] { std::ignore = window.gl_function("glClear"); }));
  }
  const ms::Window& window;
  Journal& journal;
};

TEST_P(Drawing, AnOwnedObjectEndsOnItsContextWhoeverDropsIt) {
  Journal journal;
  ms::GpuOwned<Witness> survivor;
  {
    Script app{with_gl()};
    const auto make = [&](ms::Gpu& gpu) { return gpu.make<Witness>(gpu.window(), journal); };
    auto dropped = app.gl_queue().sync(make);
    survivor = app.gl_queue().sync(make);
    app.run_beside([&] {
      dropped = {};
      EXPECT_TRUE(eventually([&] { return journal.text() == "no exception"; }));
    });
  }
  EXPECT_EQ(journal.text(), "no exception no exception");
}

TEST_P(Drawing, WindowsShareObjectsAndEachHasItsOwnPictureAndInput) {
  Script app{with_gl()};
  const GLuint texture = Gl{app.window()}.make_texture();
  Journal journal;
  std::shared_ptr<ms::Window> second;
  ms::GpuOwned<Witness> made_there;
  std::atomic<bool> drawn = false;
  app.update = [&](ms::Frame& frame) {
    frame.draw([](ms::Gpu& gpu) { Gl{gpu}.clear({255, 0, 0, 255}); });
    if (!second || second->is_closed() || !frame.input(*second).down(ms::Key::a)) return;
    EXPECT_FALSE(frame.input().down(ms::Key::a));
    frame.draw(*second, [&](ms::Gpu& gpu) {
      EXPECT_TRUE(Gl{gpu}.is_texture(texture));
      Gl{gpu}.clear({0, 255, 0, 255});
      EXPECT_EQ(gpu.read_pixels().at(19, 9), (ms::Color{0, 255, 0, 255}));
      if (!made_there) made_there = gpu.make<Witness>(gpu.window(), journal);
      drawn = true;
    });
    frame.draw([](ms::Gpu& gpu) { EXPECT_EQ(gpu.read_pixels().at(63, 47)[0], 255); });
  };
  app.event = [&](ms::Event& event) {
    if (event.get_if<ms::WindowOpened>() != nullptr) second->inject(ms::KeyPressed{ms::Key::a});
  };
  app.attach = [&] { second = app.open_window({.size = {20, 10}}); };
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return drawn.load(); }));
    second->inject(ms::WindowClose{});
    EXPECT_TRUE(eventually([&] { return journal.text() == "no exception"; }));
    app.wait_for_frames(3);
    second->set_title("ignored");
    EXPECT_EQ(second->title(), "Mainspring");
    EXPECT_EQ(second->size(), (ms::Size{20, 10}));
    EXPECT_THROW(app.gl_queue().sync([&](ms::Gpu& gpu) { std::ignore = made_there.get(gpu); }),
                 ms::UsageError);
  });
}

TEST_P(Drawing, AScopeAGroupAndATimerHandATaskTheGpuToo) {
  Script app{plain()};
  const ms::GlQueue& gl = app.gl_queue();
  const ms::Group group;
  std::atomic<int> runs = 0;
  const auto task = [&](ms::Gpu& gpu) {
    EXPECT_TRUE(gl.is_current() && &gpu.window() == &app.window());
    if (++runs == 7) app.quit();
  };
  app.scope().async(gl, task);
  app.scope().after(gl, 0s, task);
  group.async(gl, task);
  group.notify(gl, task);
  gl.after(0s, task);
  const auto once = [task, ran = false](ms::Gpu& gpu) mutable {
    if (!std::exchange(ran, true)) task(gpu);
  };
  app.scope().every(gl, 1ms, once);
  gl.every(1ms, once);
  EXPECT_EQ(app.run(), 0);
}

class Closing : public EveryMode {};
IN_EVERY_MODE(Closing);

TEST_P(Closing, AParallelLoopMayAskAboutWindowsThatAreNewOrClosed) {
  Script app{for_frames(50)};
  std::vector<std::shared_ptr<ms::Window>> closed;
  app.update = [&](ms::Frame& frame) {
    std::vector<std::shared_ptr<ms::Window>> windows = std::exchange(closed, {});
    while (closed.size() < 4)
      closed.push_back(windows.emplace_back(app.open_window(plain().window)));
    ms::parallel_for(64, [&](std::size_t i) {
      std::this_thread::yield();
      const ms::Window& window = *windows[i % windows.size()];
      EXPECT_FALSE(frame.input(window).down(ms::Key::a));
      EXPECT_FALSE(frame.visible(window) && window.is_closed());
    });
    for (const auto& window : windows) {
      if (window->is_closed()) frame.draw(*window, [] { ADD_FAILURE(); });
      app.close_window(*window);
    }
  };
  EXPECT_EQ(app.run(), 0);
}

class Split : public EveryMode {};
IN_MODES(Split, ms::Threads::split);

TEST_P(Split, ADrawThatIsUnderWayCanStillReadItsWindowAfterThatCloses) {
  Script app{plain()};
  const auto second = app.open_window(plain().window);
  app.update = [&](ms::Frame& frame) {
    if (frame.index() > 0) return;
    Latch begun;
    frame.draw(*second, [&](ms::Gpu& gpu) {
      begun.open();
      EXPECT_TRUE(eventually([&] { return gpu.window().is_closed(); }));
      app.quit(gpu.window().size().width);
    });
    begun.wait();
    app.close_window(*second);
  };
  EXPECT_EQ(app.run(), 64);
}

TEST_P(Split, WhileTheGlQueueIsBlockedUpdatesGoOnAndReplaceWholeFrames) {
  ms::Options options = for_frames(60);
  options.frame_rate = 2000;
  Script app{options};
  const ms::Snapshots<std::uint64_t> snapshots;
  std::set<const void*> buffers;
  Latch gate;
  Latch blocked;
  Journal drawn;
  int tasks = 0;
  app.gl_queue().async([&] {
    blocked.open();
    gate.wait();
  });
  app.attach = [&] { blocked.wait(); };
  app.update = [&](ms::Frame& frame) {
    for (int half = 0; half < 2; ++half) {
      auto snapshot = snapshots.take();
      buffers.insert(snapshot.get());
      *snapshot = frame.index();
      frame.draw([&, held = std::move(snapshot)] { drawn.add(std::to_string(*held)); });
      app.gl_queue().async([&] { ++tasks; });
    }
    if (frame.index() == 59) gate.open();
  };
  app.run();
  EXPECT_EQ(drawn.text(), "58 58 59 59");  // The last frame replaces nothing.
  EXPECT_EQ(tasks, 120);
  EXPECT_EQ(buffers.size(), 4U);
}

}  // namespace
