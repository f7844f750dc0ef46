#include <GLFW/glfw3.h>
#include <dispatch/dispatch.h>

#include <mainspring/gcd.hpp>
#include <mainspring/mainspring.hpp>

#include "queues/workloads.hpp"

namespace {

constexpr int posts = 300'000;

struct Tally {
  static void count(void* self) { ++static_cast<Tally*>(self)->ran; }
  int ran = 0;
};

/// Another thread posts while this one turns its event loop.
double time_posts(const std::function<void(Tally&)>& post_all, const std::function<void()>& turn) {
  ms::Duration time{};
  for (int run = 0; run < 2; ++run) {
    Tally tally;
    time = time_of([&] {
      const std::jthread producer{[&] { post_all(tally); }};
      while (tally.ran < posts) turn();
    });
  }
  return in_ns(time) / posts;
}

// libdispatch has no window loop on Linux, so its main queue is drained by ours.
double through_platform(bool libdispatch) {
  const auto platform = ms::Platform::desktop();
  platform->open_window({}, {})->set_visible(true);
  const ms::GcdBridge bridge{platform->main_queue()};
  const auto post_all = [&, queue = platform->main_queue()](Tally& tally) {
    for (int i = 0; i < posts; ++i) {
      if (libdispatch) {
        dispatch_async_f(dispatch_get_main_queue(), &tally, Tally::count);
      } else {
        queue.async([&tally] { ++tally.ran; });
      }
    }
  };
  return time_posts(post_all, [&] { platform->run_once(ms::Clock::now() + 100us); });
}

double through_glfw() {
  glfwInit();
  glfwCreateWindow(1280, 720, "", nullptr, nullptr);
  std::mutex mutex;
  std::vector<std::function<void()>> tasks;
  std::vector<std::function<void()>> batch;
  const auto post_all = [&](Tally& tally) {
    for (int i = 0; i < posts; ++i) {
      std::unique_lock lock{mutex};
      tasks.emplace_back([&tally] { ++tally.ran; });
      const bool first = tasks.size() == 1;
      lock.unlock();
      if (first) glfwPostEmptyEvent();
    }
  };
  return time_posts(post_all, [&] {
    glfwWaitEvents();
    {
      const std::lock_guard lock{mutex};
      batch.swap(tasks);
    }
    for (const auto& task : batch) task();
    batch.clear();
  });
}

}  // namespace

Figures run_main_queue(const std::string& peer) {
  return {{"main_queue_post", peer == "mutex" ? through_glfw() : through_platform(peer != "ours")}};
}
