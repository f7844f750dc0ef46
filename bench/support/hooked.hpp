#pragma once

#include <mainspring/mainspring.hpp>
#include <thread>

#include "support/report.hpp"

/// An application whose update is a function.
class Hooked final : public ms::Application {
 public:
  explicit Hooked(ms::Options options) : Application(std::move(options)) {}

  /// Runs while `measure` does on another thread, and gives its result.
  template <class Measure>
  auto run_beside(Measure measure) {
    decltype(measure()) result{};
    std::jthread thread{[&] {
      result = measure();
      quit();
    }};
    run();
    thread.join();
    return result;
  }

  std::function<void(ms::Frame&)> update = [](ms::Frame& /*frame*/) {};

 private:
  void on_update(ms::Frame& frame) override { update(frame); }
};

/// Headless with no GL, so that only the library is measured.
inline ms::Options bare_options(double frame_rate, std::uint64_t frames,
                                ms::Threads threads = ms::Threads::frame) {
  return {.window = {.gl = {.api = ms::GlApi::none}},
          .threads = threads,
          .headless = true,
          .frame_rate = frame_rate,
          .frames = frames};
}
