#include <SDL3/SDL.h>

#include "pacing/loading.hpp"
#include "support/hooked.hpp"

namespace {

/// How far each frame's start is from an even grid, once the constant offset is taken out.
Figures judge(const std::vector<ms::TimePoint>& starts, int hertz, const Usage& usage) {
  const double cpu = usage.percent_of_a_core();
  std::vector<double> offsets;
  offsets.reserve(starts.size());
  for (const ms::TimePoint start : starts) {
    offsets.push_back(std::remainder(in_us(start - starts[0]), 1e6 / hertz));
  }
  const double usual = quantile(offsets, 0.5);
  for (double& offset : offsets) offset = std::abs(offset - usual);
  return {{fmt::format("limiter_error_{}hz", hertz), quantile(offsets, 0.5)},
          {fmt::format("limiter_cpu_{}hz", hertz), cpu}};
}

/// On a new thread, so that no contender inherits another's timer slack.
Figures limit_with(int hertz, const std::function<void(ms::TimePoint)>& wait_until) {
  Figures figures;
  std::jthread{[&] {
    std::vector<ms::TimePoint> starts(static_cast<std::size_t>(hertz) * 3 / 2);
    const ms::Cadence cadence{static_cast<double>(hertz)};
    const Usage usage;
    const ms::TimePoint origin = ms::Clock::now();
    for (std::int64_t frame = 0; ms::TimePoint & start : starts) {
      wait_until(origin + cadence.time_of(frame++));
      start = ms::Clock::now();
    }
    figures = judge(starts, hertz, usage);
  }}.join();
  return figures;
}

Figures limit_application(int hertz) {
  std::vector<ms::TimePoint> starts(static_cast<std::size_t>(hertz) * 3 / 2);
  Hooked app{bare_options(hertz, starts.size())};
  app.update = [&](ms::Frame& frame) { starts[frame.index()] = ms::Clock::now(); };
  const Usage usage;
  app.run();
  return judge(starts, hertz, usage);
}

void compare_limiters(Report& report, int hertz) {
  const auto ours = [=] {
    ms::FrameLimiter limiter{static_cast<double>(hertz)};
    return limit_with(hertz, [&](ms::TimePoint /*due*/) { limiter.wait(); });
  };
  const auto sdl = [](ms::TimePoint due) {
    SDL_DelayPrecise(static_cast<Uint64>(std::max(due - ms::Clock::now(), 0ns).count()));
  };
  const auto sleep = [](ms::TimePoint due) { std::this_thread::sleep_until(due); };
  report.compare({{fmt::format("limiter_error_{}hz", hertz), "us"},
                  {fmt::format("limiter_cpu_{}hz", hertz), "% of a core"}},
                 {{"ours", ours},
                  {"ours_at_on_update", [=] { return limit_application(hertz); }},
                  {"sdl3", [=] { return limit_with(hertz, sdl); }},
                  {"sleep_until", [=] { return limit_with(hertz, sleep); }}});
}

Figures left_alone(bool minimized) {
  Hooked app{{.window = {.size = {640, 480}}, .on_demand = !minimized}};
  return app.run_beside([&]() -> Figures {
    std::this_thread::sleep_for(200ms);
    if (minimized) app.window().minimize();
    std::this_thread::sleep_for(700ms);
    const Usage usage;
    std::this_thread::sleep_for(2s);
    if (minimized) return {{"minimized_cpu", usage.percent_of_a_core()}};
    return {{"idle_wake_ups_in_2s", usage.wake_ups()}};
  });
}

/// The longest gap between updates while one queue's thread is blocked for a second.
double worst_gap(ms::Threads threads, bool block_gl) {
  Hooked app{{.window = {.size = {640, 480}}, .threads = threads}};
  ms::Duration worst{};
  ms::TimePoint last = ms::Clock::now();
  app.update = [&](ms::Frame& frame) {
    const ms::Duration gap = ms::Clock::now() - std::exchange(last, ms::Clock::now());
    if (frame.index() > 10) worst = std::max(worst, gap);
    if (frame.index() == 10) {
      (block_gl ? app.gl_queue() : app.main_queue()).async([] { std::this_thread::sleep_for(1s); });
    }
    if (frame.time() > 1300ms) app.quit();
  };
  app.run();
  return in_ms(worst);
}

double time_per_swap(ms::Threads threads) {
  ms::Options options = bare_options(0, 150, threads);
  options.window = {.size = {320, 240}};
  Hooked app{options};
  app.update = [](ms::Frame& frame) {
    work_for(4ms);
    frame.draw([] { work_for(4ms); });
  };
  const ms::Duration time = time_of([&] { app.run(); });
  return in_ms(time) / static_cast<double>(app.statistics().swaps);
}

}  // namespace

int main(int argc, char** argv) {
  using enum ms::Threads;
  Report report{argc, argv, 3};
  for (const int hertz : {60, 240, 1000}) compare_limiters(report, hertz);
  report.compare({{"idle_wake_ups_in_2s", "count"}}, {{"ours", [] { return left_alone(false); }}});
  report.compare({{"minimized_cpu", "% of a core"}}, {{"ours", [] { return left_alone(true); }}});
  report.compare({"worst_gap_thread_0_blocked", "ms"},
                 {{"ours", [] { return worst_gap(frame, false); }},
                  {"split", [] { return worst_gap(split, false); }},
                  {"single", [] { return worst_gap(single, false); }}});
  report.compare({"worst_gap_gl_blocked_split", "ms"},
                 {{"ours", [] { return worst_gap(split, true); }},
                  {"frame", [] { return worst_gap(frame, true); }}});
  report.compare({"time_per_swap_split_4ms_4ms", "ms"},
                 {{"ours", [] { return time_per_swap(split); }},
                  {"single", [] { return time_per_swap(single); }}});
  compare_loading(report);
  return report.finish();
}
