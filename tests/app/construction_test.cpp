// The work that a constructor gives to its scope().

#include "support/script.hpp"

namespace {

/// An application or a layer whose constructor runs `body`.
template <class Base>
struct Built final : Base {
  template <class... Args>
  explicit Built(const std::function<void(ms::Hooks&)>& body, Args... args) : Base(args...) {
    body(*this);
  }
};

class Construction : public EveryMode {
 protected:
  /// Starts each kind of work on each kind of queue. Each piece counts itself in `runs`.
  void start_work(const ms::Scope& scope) {
    for (const ms::Queue& queue : {ms::global_queue(), ms::Queue::serial("serial")}) {
      for (int i = 0; i < 100; ++i) scope.async(queue, [this] { ++runs; });
      scope.after(queue, 0s, [this] { ++runs; });
      scope.spawn(queue, [this]() -> ms::Task<> { co_return static_cast<void>(++runs); });
    }
    std::this_thread::sleep_for(10ms);  // Time for a fault to show. A pass does not need it.
  }
  static constexpr int all_work = 204;

  std::atomic<int> runs = 0;
};
IN_EVERY_MODE(Construction);

TEST_P(Construction, NoWorkStartsIfTheApplicationsConstructorThrows) {
  const auto fail = [&](ms::Hooks& app) {
    start_work(app.scope());
    static_cast<ms::Application&>(app).push_layer<Built<ms::Layer>>(
        [&](ms::Hooks& layer) { start_work(layer.scope()); });
    // A wait for other work lets none of it start.
    ms::block_on(ms::global_queue(), []() -> ms::Task<> { co_await ms::delay(5ms); }());
    throw std::range_error("no shader");
  };
  EXPECT_THROW((Built<ms::Application>{fail, plain()}), std::range_error);
  EXPECT_EQ(runs, 0);
}

TEST_P(Construction, AMembersDestructorThatWaitsBehindTheWorkDoesNotStartIt) {
  const auto fail = [&](ms::Hooks& app) {
    const ms::Scope member;
    for (const ms::Queue& queue : {ms::Queue::serial("disk"), app.frame_queue()}) {
      app.scope().async(queue, [this] { ++runs; });
      member.async(queue, [] {});
    }
    throw std::range_error("no shader");
  };
  EXPECT_THROW((Built<ms::Application>{fail, plain()}), std::range_error);
  EXPECT_EQ(runs, 0);
}

TEST_P(Construction, ALayersWorkStartsOnlyIfItsConstructorReturns) {
  Script app{plain()};
  const auto fail = [&](ms::Hooks& layer) {
    start_work(layer.scope());
    throw std::range_error("no shader");
  };
  app.attach = [&] {
    EXPECT_THROW(app.push_layer<Built<ms::Layer>>(fail), std::range_error);
    EXPECT_EQ(runs, 0);
    app.push_layer<Built<ms::Layer>>([&](ms::Hooks& layer) { start_work(layer.scope()); });
  };
  app.run_beside([&] { EXPECT_TRUE(eventually([&] { return runs == all_work; })); });
}

TEST_P(Construction, WorkStartsWhenTheConstructorWaitsForItAndKeepsItsPlace) {
  const LogCapture log;
  Script app{plain()};
  start_work(app.scope());
  app.scope().wait();
  EXPECT_EQ(runs, all_work);

  for (const ms::Queue& queue : {ms::Queue::serial("q"), ms::Queue::concurrent("q")}) {
    Journal journal;
    app.scope().async(queue, [&] { journal.add("a"); });
    queue.barrier_async([&] { journal.add("b"); });
    app.scope().async(queue, [&] { journal.add("c"); });
    EXPECT_EQ(queue.barrier_sync([&] { return journal.text(); }), "a b c");

    const ms::Group behind;
    app.scope().async(queue, [] {});
    queue.barrier_async([] {});
    behind.async(queue, [] {});
    EXPECT_TRUE(behind.wait_for(patience));
  }
  start_work(app.scope());
  EXPECT_EQ(runs, all_work);
  EXPECT_EQ(log.text(), "");
}

class ConstructionOnce : public Construction {};
IN_MODES(ConstructionOnce, ms::Threads::frame);

TEST_P(ConstructionOnce, AWaitThatTheLibraryCannotSeeEndsWithAWarning) {
  const LogCapture log;
  Script app{plain()};
  Latch ran;
  app.scope().async(ms::global_queue(), [&] { ran.open(); });
  ran.wait();
  EXPECT_TRUE(contains(log.text(), "scope().wait()"));
}

}  // namespace
