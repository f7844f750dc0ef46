// Each feature at a usual size and at ten times that. The cost of one item should not grow.

#include <filesystem>
#include <mainspring/replay.hpp>

#include "runtime/suite.hpp"
#include "support/hooked.hpp"

namespace {

double frame_time(Hooked& app) {
  ms::TimePoint start;
  ms::Duration time{};
  const auto work = std::exchange(app.update, {});
  app.update = [&](ms::Frame& frame) {
    work(frame);
    if (frame.index() == 1) start = ms::Clock::now();
    if (frame.index() + 1 == app.options().frames) time = ms::Clock::now() - start;
  };
  app.run();
  return in_ns(time) / static_cast<double>(app.statistics().frames - 2);
}

struct Idle final : ms::Layer {};

double layer_in_a_frame(int count) {
  Hooked app{bare_options(0, 2000)};
  for (int i = 0; i < count; ++i) app.push_layer<Idle>();
  return frame_time(app) / count;
}

double layer_pushed_and_removed(int count) {
  Hooked app{bare_options(0, 42)};
  std::vector<ms::Layer*> layers;
  app.update = [&](ms::Frame& /*frame*/) {
    for (ms::Layer* layer : std::exchange(layers, {})) app.remove_layer(*layer);
    for (int i = 0; i < count; ++i) layers.push_back(&app.push_layer<Idle>());
  };
  return frame_time(app) / count;
}

double window_in_a_frame(int count) {
  Hooked app{bare_options(0, 2000)};
  std::vector<std::shared_ptr<ms::Window>> windows(static_cast<std::size_t>(count));
  for (auto& window : windows) window = app.open_window(app.options().window);
  app.update = [&](ms::Frame& frame) {
    for (const auto& window : windows) frame.draw(*window, [] {});
  };
  return frame_time(app) / count;
}

double event_in_a_frame(int count) {
  Hooked app{bare_options(0, 42)};
  app.update = [&](ms::Frame& /*frame*/) {
    for (int i = 0; i < count; ++i) app.post_event(ms::MouseScrolled{0, 1});
  };
  return frame_time(app) / count;
}

double draw_in_split(int count) {
  Hooked app{bare_options(0, 102, ms::Threads::split)};
  app.update = [&](ms::Frame& frame) {
    for (int i = 0; i < count; ++i) frame.draw([] {});
  };
  return frame_time(app) / count;
}

template <class Start>
double started_and_stopped(int count, Start start) {
  return in_ns(time_of([&] {
           const ms::Scope scope;
           const auto queue = ms::Queue::serial("bench");
           for (int i = 0; i < count; ++i) start(scope, queue);
           queue.sync([] {});
         })) /
         count;
}

double timer(int count) {
  return started_and_stopped(
      count, [](const ms::Scope& scope, const ms::Queue& queue) { scope.after(queue, 1h, [] {}); });
}

double coroutine(int count) {
  return started_and_stopped(count, [](const ms::Scope& scope, const ms::Queue& queue) {
    scope.spawn(queue, []() -> ms::Task<> { co_await ms::delay(1h); });
  });
}

double backlog(int count) {
  const auto queue = ms::Queue::serial("bench");
  return in_ns(time_of([&] {
           queue.sync([&] {
             for (int i = 0; i < count; ++i) queue.async([] {});
           });
           queue.sync([] {});
         })) /
         count;
}

double frame_with_tap(int count, bool replaying) {
  const auto file =
      std::filesystem::temp_directory_path() / fmt::format("bench-{}.jsonl", getpid());
  const auto run = [&](std::shared_ptr<ms::FrameTap> tap) {
    ms::Options options = bare_options(0, static_cast<std::uint64_t>(count));
    options.taps.push_back(std::move(tap));
    Hooked app{std::move(options)};
    return frame_time(app);
  };
  const double recorded = run(ms::record_to(file));
  const double time = replaying ? run(ms::replay_from(file)) : recorded;
  std::filesystem::remove(file);
  return time;
}

/// The whole cost of a task that a frame posts, in a burst of a thousand.
double task_with_tap(bool to_worker, bool recording) {
  const auto file =
      std::filesystem::temp_directory_path() / fmt::format("bench-{}.jsonl", getpid());
  ms::Options options = bare_options(0, 302);
  if (recording) options.taps.push_back(ms::record_to(file));
  Hooked app{std::move(options)};
  const ms::Queue queue = to_worker ? ms::global_queue() : app.frame_queue();
  app.update = [&](ms::Frame& /*frame*/) {
    const ms::Group group;
    for (int i = 0; i < 1000; ++i) group.async(queue, [] {});
    group.wait();
  };
  const double time = frame_time(app) / 1000;
  std::filesystem::remove(file);
  return time;
}

}  // namespace

void compare_sizes(Report& report) {
  struct Feature {
    const char* name;
    int usual;
    std::function<double(int)> cost;
  };
  for (const Feature& feature : std::vector<Feature>{
           {"layer_in_a_frame", 100, layer_in_a_frame},
           {"layer_pushed_and_removed", 1000, layer_pushed_and_removed},
           {"window_in_a_frame", 10, window_in_a_frame},
           {"event_in_a_frame", 2000, event_in_a_frame},
           {"draw_in_split", 1000, draw_in_split},
           {"timer", 10'000, timer},
           {"coroutine", 10'000, coroutine},
           {"backlog_task", 1'000'000, backlog},
           {"recorded_frame", 20'000, [](int count) { return frame_with_tap(count, false); }},
           {"replayed_frame", 20'000, [](int count) { return frame_with_tap(count, true); }}}) {
    report.compare({fmt::format("{}_of_{}", feature.name, feature.usual), "ns"},
                   {{"ours", [&] { return feature.cost(feature.usual); }},
                    {"ten_times_as_many", [&] { return feature.cost(10 * feature.usual); }}});
  }
  for (const bool to_worker : {false, true}) {
    report.compare({to_worker ? "recorded_worker_task" : "recorded_frame_task", "ns"},
                   {{"ours", [=] { return task_with_tap(to_worker, true); }},
                    {"not_recorded", [=] { return task_with_tap(to_worker, false); }}});
  }
  report.compare({"empty_frame", "ns"}, {{"ours", [] {
                                            Hooked app{bare_options(0, 200'000)};
                                            return frame_time(app);
                                          }}});
}
