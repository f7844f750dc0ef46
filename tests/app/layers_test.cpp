#include "support/script.hpp"

namespace {

class Layers : public EveryMode {
 protected:
  template <class Hooks>
  Hooks& noting(Hooks& hooks, const std::string& name) {
    hooks.attach = [=, this] { journal.add("+" + name); };
    hooks.detach = [=, this] { journal.add("-" + name); };
    hooks.event = [=, this](ms::Event&) { journal.add("e" + name); };
    hooks.update = [=, this](ms::Frame&) { journal.add("u" + name); };
    return hooks;
  }

  Journal journal;
};
IN_EVERY_MODE(Layers);

TEST_P(Layers, EventsGoDownAndUpdatesGoUp) {
  Script app{for_frames(1)};
  noting(app, "A");
  noting(app.push_overlay<ScriptedLayer>(), "3");
  noting(app.push_layer<ScriptedLayer>(), "1");
  noting(app.push_layer<ScriptedLayer>(), "2");
  app.post_event(0);
  app.run();
  EXPECT_EQ(journal.text(), "+A +3 +1 +2 eA e3 e2 e1 uA u1 u2 u3 -3 -2 -1 -A");
}

TEST_P(Layers, AHookMayPushAndRemoveLayers) {
  Script app{for_frames(2)};
  auto& first = noting(app.push_layer<ScriptedLayer>(), "1");
  auto& second = noting(app.push_layer<ScriptedLayer>(), "2");
  first.update = [&](ms::Frame&) {
    app.remove_layer(first);
    app.remove_layer(second);
    noting(app.push_layer<ScriptedLayer>(), "3");
    app.remove_layer(noting(app.push_layer<ScriptedLayer>(), "never"));
  };
  app.run();
  EXPECT_EQ(journal.text(), "+1 +2 -2 -1 +3 u3 -3");
}

TEST_P(Layers, OnlyWhatAnOverlayHandlesIsLeftOutOfTheInput) {
  Script app{for_frames(1)};
  const auto handle = [](ms::Key key) {
    return [key](ms::Event& event) { event.handled = event.get_if<ms::KeyPressed>()->key == key; };
  };
  app.push_layer<ScriptedLayer>().event = [&](ms::Event& event) {
    journal.add(std::string{ms::name_of(event.get_if<ms::KeyPressed>()->key)});
  };
  app.push_layer<ScriptedLayer>().event = handle(ms::Key::b);
  app.push_overlay<ScriptedLayer>().event = handle(ms::Key::a);
  for (const auto key : {ms::Key::a, ms::Key::b, ms::Key::c}) app.post_event(ms::KeyPressed{key});
  app.update = [&](ms::Frame& frame) {
    EXPECT_FALSE(frame.input().down(ms::Key::a));
    EXPECT_TRUE(frame.raw_input().down(ms::Key::a) && frame.input().down(ms::Key::b));
  };
  app.run();
  EXPECT_EQ(journal.text(), "c");
}

TEST_P(Layers, ARemovedOneOutlivesItsWorkAndNoFrameWaitsForThat) {
  Script app{plain()};
  Latch started;
  auto& layer = app.push_layer<ScriptedLayer>();
  layer.destroyed = [&] {
    journal.add("destroyed");
    app.quit();
  };
  layer.scope().async(ms::global_queue(), [&] {
    started.open();
    app.wait_for_frames(50);
    journal.add("task");
  });
  layer.spawn([&]() -> ms::Task<> { co_await ms::delay(24h); });
  layer.spawn([&]() -> ms::Task<> {
    for (;;) co_await app.next_frame();
  });
  layer.update = [&](ms::Frame&) {
    started.wait();
    app.remove_layer(layer);
  };
  app.run();
  EXPECT_EQ(journal.text(), "task destroyed");
}

TEST_P(Layers, ARemovedOneOutlivesItsDrawsAndGlTasksEvenOnDemand) {
  ms::Options options = plain();
  options.on_demand = true;
  Script app{options};
  auto& layer = app.push_layer<ScriptedLayer>();
  layer.update = [&](ms::Frame& frame) {
    app.remove_layer(layer);
    frame.draw([&] { journal.add("draw"); });
  };
  layer.detach = [&] { app.gl_queue().async([&] { journal.add("task"); }); };
  layer.destroyed = [&] {
    journal.add("destroyed");
    app.quit();
  };
  app.run();
  EXPECT_TRUE(contains(journal.text(), "task destroyed"));
}

TEST_P(Layers, AMembersTaskMaySyncOntoTheFrameQueueWhileItsLayerIsDestroyed) {
  struct Watching final : ms::Layer {
    explicit Watching(Latch& started) {
      own.async(ms::global_queue(), [this, &started] {
        started.open();
        EXPECT_TRUE(eventually([&] { return own.stopped(); }));
        frame_queue().sync([&] { app().quit(4); });
      });
    }
    ms::Scope own;
  };
  Script app{plain()};
  Latch started;
  auto& layer = app.push_layer<Watching>(started);
  started.wait();
  app.remove_layer(layer);
  EXPECT_EQ(app.run(), 4);
}

TEST_P(Layers, OneThatFailsToAttachIsNotDetached) {
  Script app{plain()};
  noting(app.push_layer<ScriptedLayer>(), "1");
  noting(app.push_layer<ScriptedLayer>(), "2").attach = [] { throw std::range_error("no"); };
  noting(app.push_layer<ScriptedLayer>(), "3");
  EXPECT_THROW(app.run(), std::range_error);
  EXPECT_EQ(journal.text(), "+1 -1");
}

TEST_P(Layers, MisuseNamesTheFix) {
  EXPECT_TRUE(contains(message_of([] { ScriptedLayer{}; }), "push_layer<"));
  Script app{plain()};
  app.run_beside([&] {
    ms::set_thread_name("loader");
    EXPECT_EQ(
        message_of([&] { app.push_layer<ScriptedLayer>(); }),
        "push_layer() was called from the thread \"loader\", but belongs on the frame thread. "
        "Post it with frame_queue().async().");
  });
  EXPECT_TRUE(contains(message_of([&] { app.push_layer<ScriptedLayer>(); }), "too late"));
}

}  // namespace
