#include <dispatch/dispatch.h>

#include <mainspring/gcd.hpp>

#include "support/script.hpp"

namespace {

class Gcd : public EveryMode {};
IN_EVERY_MODE(Gcd);

void note_thread(void* journal) {
  static_cast<Journal*>(journal)->add(std::string{ms::thread_name()});
}

TEST_P(Gcd, TheRealMainQueueRunsOnThreadZeroOfAnIdleProgram) {
  ms::Options options = plain();
  options.on_demand = true;
  Journal journal;
  dispatch_async_f(dispatch_get_main_queue(), &journal, note_thread);
  Script app{options};
  const ms::GcdBridge bridge{app.main_queue()};
  app.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return journal.text() == "main"; }));
    dispatch_after_f(dispatch_time(DISPATCH_TIME_NOW, 1'000'000), dispatch_get_main_queue(),
                     &journal, note_thread);
    EXPECT_TRUE(eventually([&] { return journal.text() == "main main"; }));
    for (int i = 0; i < 1000; ++i)
      dispatch_sync_f(dispatch_get_main_queue(), nullptr, [](void*) {});
  });
}

TEST_P(Gcd, ATaskThatShutdownWaitsForMayStillSyncOntoIt) {
  Script app{for_frames(1)};
  const ms::GcdBridge bridge{app.main_queue()};
  Journal journal;
  ms::global_queue().async([&] {
    EXPECT_TRUE(eventually([&] { return !app.main_queue().async([] {}); }));
    dispatch_sync_f(dispatch_get_main_queue(), &journal, note_thread);
  });
  app.run();
  EXPECT_EQ(journal.text(), "main");
}

TEST_P(Gcd, ASecondBridgeOrOneOnAnotherThreadIsRefused) {
  const Script app{plain()};
  EXPECT_THROW(ms::GcdBridge{ms::global_queue()}, ms::UsageError);
  const ms::GcdBridge bridge{app.main_queue()};
  EXPECT_THROW(ms::GcdBridge{app.main_queue()}, ms::UsageError);
}

}  // namespace
