#include <mainspring/mainspring.hpp>

namespace ms = mainspring;

/// Leaves the workers and the timer thread with something to wake for. Returns 0 on success.
extern "C" int use_the_queues() {
  const ms::Group group;
  for (int i = 0; i < 100'000; ++i) group.async(ms::global_queue(), [] {});
  group.wait();
  return ms::Application{
      {.window = {.gl = {.api = ms::GlApi::none}}, .headless = true, .frames = 1}}
      .run();
}
