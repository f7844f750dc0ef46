// A platform that acts like Cocoa: during a live resize its wait does not return and only its own
// main queue is drained, and its windows may be touched only on thread 0.

#include <mainspring/platform/backend.hpp>

#include "platform/native/context_gate.hpp"
#include "support/script.hpp"

namespace {

class CocoaLike final : public ms::Backend {
 public:
  struct Loop {
    void notify() { event_wait.notify(), system_queue.notify(); }

    CocoaLike* platform = nullptr;
    ms::Wakeup event_wait, system_queue;
    std::atomic<bool> resizing = false;
    std::atomic<bool> nested = false;
    std::atomic<int> destroyed_windows = 0;
  };

  CocoaLike(ms::BackendHost host, Loop& loop) : host_(host), loop_(loop) { loop_.platform = this; }

  void run_nested_loop() {
    loop_.nested = true;
    while (loop_.resizing) {
      if (!host_.serve_nested()) loop_.system_queue.wait_until();
    }
    loop_.nested = false;
  }

 private:
  struct Strict final : ms::BackendWindow {
    Strict(ms::WindowHost reports_to, Loop& system) : host(reports_to), loop(system) {
      EXPECT_TRUE(ms::thread_name() == "main" && !loop.nested);
    }
    ~Strict() override {
      EXPECT_TRUE(ms::thread_name() == "main" && !loop.nested);
      ++loop.destroyed_windows;
    }
    [[nodiscard]] ms::WindowState first_state() const override { return {{64, 48}, {64, 48}}; }
    void apply(const ms::WindowChanges& changes) override {
      EXPECT_EQ(ms::thread_name(), "main");
      if (changes.size) host.emit(ms::WindowResized{changes.size->width, changes.size->height});
    }
    ms::WindowHost host;
    Loop& loop;
  };

  std::unique_ptr<ms::BackendWindow> open_window(const ms::WindowOptions& /*options*/,
                                                 ms::WindowHost host) override {
    return std::make_unique<Strict>(host, loop_);
  }
  void wait_events(ms::TimePoint deadline) override {
    loop_.event_wait.wait_until(deadline);
    if (loop_.resizing) run_nested_loop();
  }
  void wake() noexcept override { loop_.notify(); }

  ms::BackendHost host_;
  Loop& loop_;
};

class NestedLoop : public EveryMode {
 protected:
  ms::Options on_cocoa() {
    ms::Options options = plain();
    options.platform = [this] { return ms::Platform::make<CocoaLike>(*loop); };
    return options;
  }
  void begin_resize(const Script& app) const {
    app.wait_for_frames(1);
    loop->resizing = true;
    EXPECT_TRUE(eventually([&] { return loop->notify(), loop->nested.load(); }));
  }
  void end_resize() const {
    loop->resizing = false;
    loop->system_queue.notify();
  }

  std::shared_ptr<CocoaLike::Loop> loop = std::make_shared<CocoaLike::Loop>();
};
IN_MODES(NestedLoop, ms::Threads::frame, ms::Threads::split);

TEST_P(NestedLoop, FramesEventsAndTheMainQueueGoOnButWindowsWaitForItsEnd) {
  Script app{on_cocoa()};
  const auto second = app.open_window(app.options().window);
  app.run_beside([&] {
    begin_resize(app);
    for (int i = 0; i < 500; ++i)
      EXPECT_TRUE(app.main_queue().sync([&] { return loop->nested.load(); }));
    app.window().set_size({333, 222});
    EXPECT_TRUE(eventually([&] { return app.window().size().width == 333; }));
    app.main_queue().sync([&] {
      app.close_window(*second);
      std::ignore = app.open_window(app.options().window);
    });
    app.wait_for_frames(20);
    EXPECT_EQ(loop->destroyed_windows, 0);
    end_resize();
    EXPECT_TRUE(eventually([&] { return loop->destroyed_windows == 1; }));
  });
}

TEST_P(NestedLoop, AQuitDetachesAndSavesDuringItAndFinishesAfterIt) {
  Script app{on_cocoa()};
  Latch saved;
  app.detach = [&] { app.main_queue().async([&] { saved.open(); }); };
  app.run_beside([&] {
    begin_resize(app);
    app.quit();
    saved.wait();
    EXPECT_TRUE(loop->nested);
    end_resize();
  });
}

TEST_P(NestedLoop, TheMainQueueIsServedInsideADialogAndNeverInsideItself) {
  Script app{on_cocoa()};
  app.dialog_queue().async([&] {
    loop->resizing = true;
    loop->platform->run_nested_loop();
  });
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return loop->nested.load(); }));
    EXPECT_TRUE(app.main_queue().sync([&] { return loop->nested.load(); }));
    end_resize();
    app.dialog_queue().sync([] {});

    std::atomic<bool> overtook = false;
    app.main_queue().async([&] {
      app.main_queue().async([&] { overtook = loop->nested.load(); });
      loop->resizing = true;
      loop->platform->run_nested_loop();
    });
    EXPECT_TRUE(eventually([&] { return loop->nested.load(); }));
    end_resize();
    app.main_queue().sync([] {});
    EXPECT_FALSE(overtook);
  });
}

TEST(ContextGate, AChangeNeverOverlapsDrawingAndGivesUpOnADrawerThatWaits) {
  ms::detail::ContextGate gate;
  int context = 0;  // Plain, so that ThreadSanitizer checks the exclusion.
  std::atomic<bool> stop = false;
  std::thread drawer{[&] {
    while (!stop) {
      gate.begin_drawing();
      EXPECT_EQ(context % 2, 0);
      gate.end_drawing();
    }
    gate.begin_drawing();
  }};
  for (int i = 0; i < 1000; ++i)
    EXPECT_TRUE(gate.try_change(patience, [&] { ++context, ++context; }));
  stop = true;
  drawer.join();
  EXPECT_FALSE(gate.try_change(1ms, [] { ADD_FAILURE(); }));
}

}  // namespace
