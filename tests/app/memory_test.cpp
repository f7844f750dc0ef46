#include "support/allocations.hpp"
#include "support/script.hpp"

namespace {

class Memory : public EveryMode {};
IN_EVERY_MODE(Memory);

// Buffers grow until they have met the worst interleaving of the threads, which takes no fixed
// time. A path that allocates would never have a quiet stretch.
bool has_quiet_stretch(const std::function<void()>& stretch) {
  for (int attempt = 0; attempt < 20; ++attempt) {
    const std::size_t before = allocations();
    stretch();
    if (allocations() == before) return true;
  }
  return false;
}

TEST_P(Memory, ASteadyFrameAllocatesNothing) {
  Script app{plain()};
  const ms::Snapshots<std::array<int, 256>> snapshots;
  std::atomic<int> frames = 0;
  app.push_overlay<ScriptedLayer>();
  app.spawn([&]() -> ms::Task<> {
    for (;;) co_await app.next_frame();
  });
  app.update = [&](ms::Frame& frame) {
    auto snapshot = snapshots.take();
    ms::parallel_for(snapshot->size(), [&](std::size_t index) { ++(*snapshot)[index]; });
    frame.draw([held = std::move(snapshot)] {});
    app.gl_queue().async([] {});
    app.main_queue().sync([&] { app.post_event(ms::MouseMoved{}); });
    ++frames;
  };
  app.run_beside([&] {
    EXPECT_TRUE(has_quiet_stretch([&] {
      for (const int end = frames + 1000; frames < end;) std::this_thread::sleep_for(1ms);
    }));
  });
}

TEST(QueueMemory, SteadyWorkAllocatesNothing) {
  const ms::Group group;
  const std::array queues{ms::Queue::serial("serial"), ms::Queue::concurrent("concurrent")};
  EXPECT_TRUE(has_quiet_stretch([&] {
    for (std::size_t round = 0; round < 200; ++round) {
      const ms::Queue& queue = queues[round % 2];
      for (int i = 0; i < 500; ++i)
        group.async(queue, [capture = std::array<char, 48>{}] { std::ignore = capture; });
      queue.barrier_sync([] {});
      group.wait();
    }
  }));
}

TEST(QueueMemory, ABurstOfTenMillionTasksIsGivenBack) {
  const auto queue = ms::Queue::serial("burst");
  const std::size_t before = live_bytes();
  queue.sync([&] {
    for (int i = 0; i < 10'000'000; ++i) queue.async([] {});
    EXPECT_GT(live_bytes(), before + 100'000'000);
  });
  queue.sync([] {});
  EXPECT_TRUE(eventually([&] { return live_bytes() < before + 1'000'000; }));
}

}  // namespace
