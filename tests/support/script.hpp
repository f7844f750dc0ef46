#pragma once

#include <mainspring/mainspring.hpp>

#include "support/support.hpp"

/// Hooks that a test fills in.
template <class Base>
class Scripted : public Base {
 public:
  template <class... Args>
  explicit Scripted(Args... args) : Base(std::move(args)...) {}
  ~Scripted() override {
    if (destroyed) destroyed();
  }

  std::function<void()> attach, detach, destroyed;
  std::function<void(ms::Event&)> event;
  std::function<void(ms::Frame&)> update;

 private:
  void on_attach() override {
    if (attach) attach();
  }
  void on_detach() override {
    if (detach) detach();
  }
  void on_event(ms::Event& happened) override {
    if (event) event(happened);
  }
  void on_update(ms::Frame& frame) override {
    if (update) update(frame);
  }
};

using ScriptedLayer = Scripted<ms::Layer>;

class Script : public Scripted<ms::Application> {
 public:
  explicit Script(ms::Options options) : Scripted(std::move(options)) {}

  /// Runs the application while `user` acts on a thread of its own, and quits when that returns.
  int run_beside(const std::function<void()>& user) {
    const std::jthread thread{[&] {
      user();
      quit();
    }};
    return run();
  }

  /// Blocks until `count` more frames have ended their updates.
  void wait_for_frames(std::uint64_t count) const {
    const std::uint64_t wanted = statistics().frames + count;
    EXPECT_TRUE(eventually([&] { return statistics().frames >= wanted; }));
  }
};

/// A test that runs in each thread mode.
class EveryMode : public testing::TestWithParam<ms::Threads> {
 protected:
  /// Headless, with no GL and no limit.
  static ms::Options plain() {
    return {.window = {.size = {64, 48}, .gl = {.api = ms::GlApi::none}},
            .threads = GetParam(),
            .headless = true,
            .frame_rate = 0};
  }
  static ms::Options with_gl() {
    ms::Options options = plain();
    options.window.gl = {};
    return options;
  }
  static ms::Options for_frames(std::uint64_t frames, ms::Options options = plain()) {
    options.frames = frames;
    return options;
  }
};

#define IN_MODES(Suite, ...)                                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), \
                           [](const auto& mode) { return std::string{ms::name_of(mode.param)}; })
#define IN_EVERY_MODE(Suite) \
  IN_MODES(Suite, ms::Threads::frame, ms::Threads::split, ms::Threads::single)
