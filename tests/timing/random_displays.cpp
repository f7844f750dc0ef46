#include "timing/random_displays.hpp"

#include <fmt/format.h>

#include "timing/simulated_display.hpp"

namespace {

using namespace std::chrono_literals;
using mainspring::Duration;

double in_ms(Duration time) { return mainspring::to_seconds(time) * 1e3; }

/// A display, what it changes into in mid-run, and a load.
class RandomCase {
 public:
  explicit RandomCase(unsigned seed) : random_(seed) {
    first.wait = pick(
        {Wait::in_swap, Wait::in_swap, Wait::in_next_draw, Wait::for_callback, Wait::for_callback});
    first.depth = first.wait == Wait::in_swap ? pick({0U, 1U, 2U, 3U}) : pick({1U, 2U, 3U});
    using Callback = DisplayModel::Callback;
    first.callback = pick({Callback::at_refresh, Callback::at_deadline, Callback::at_once});
    first.clock =
        pick({TrueClock::absent, TrueClock::absent, TrueClock::right, TrueClock::right,
              TrueClock::right, TrueClock::wrong_rate, TrueClock::wrong_phase, TrueClock::frozen});
    choose_monitor(first);
    second = first;
    moves = chance(0.25);
    if (moves) choose_monitor(second);
    if (chance(0.15))
      second.clock = pick({TrueClock::absent, TrueClock::frozen, TrueClock::wrong_rate});

    const Duration shortest = std::min(first.period, second.period);
    least_work = share_of(shortest, 0.02, 0.4);
    work_jitter = chance(0.5) ? 0ns : share_of(shortest, 0, 0.15);
    gpu = chance(0.5) ? 0ns : share_of(shortest, 0, 0.15);
    for (DisplayModel* model : {&first, &second}) keep_within_reach(*model);
  }

  DisplayModel first, second;
  bool moves = false;
  Duration least_work{}, work_jitter{}, gpu{};

 private:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() % 100'000) / 100'000;
  }
  bool chance(double share) { return between(0, 1) < share; }
  Duration share_of(Duration whole, double low, double high) {
    return std::chrono::duration_cast<Duration>(whole * between(low, high));
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[random_() % choices.size()];
  }

  void choose_monitor(DisplayModel& model) {
    const double hertz =
        chance(0.5) ? pick({24.0, 30.0, 59.94, 60.0, 75.0, 120.0, 144.0, 240.0, 360.0, 500.0})
                    : 24 * std::pow(500.0 / 24, between(0, 1));
    model.set_rate(hertz, chance(0.25) ? pick({30.0, 60.0, 144.0, 240.0}) : std::floor(hertz));
    model.variable = chance(0.15);
    model.deadline = chance(0.2) ? 0ns : share_of(model.period, 0, 0.6);
    model.deadline_jitter =
        chance(0.5) ? 0ns : std::min<Duration>(share_of(model.period, 0, 0.1), 1500us);
    model.jitter = chance(0.5) ? 60us : std::min<Duration>(share_of(model.period, 0, 0.15), 2500us);
  }

  /// With no queue, a frame has less than a period for everything. If that is not always enough,
  /// which frames the usual loop misses is chance, and two runs of it differ by more than our
  /// limit.
  void keep_within_reach(DisplayModel& model) const {
    if (model.wait == Wait::for_callback || model.depth > (model.wait == Wait::in_swap ? 0U : 1U))
      return;
    const Duration rest =
        least_work + work_jitter + gpu + model.jitter + model.deadline_jitter + 100us;
    model.deadline = std::min(model.deadline, std::max<Duration>(model.period - rest, 0ns));
  }

  std::mt19937 random_;
};

std::string describe(const DisplayModel& model) {
  return fmt::format(
      "{:.2f} Hz as {}, variable {}, wait {}, depth {}, callback {}, clock {}, deadline {:.2f} + "
      "{:.2f}, jitter {:.2f}",
      1e3 / in_ms(model.period), model.reported_rate, model.variable, static_cast<int>(model.wait),
      model.depth, static_cast<int>(model.callback), static_cast<int>(model.clock),
      in_ms(model.deadline), in_ms(model.deadline_jitter), in_ms(model.jitter));
}

/// The pacer has three seconds to settle, or 500 frames if that is longer. Then 3,000 frames count.
Simulation::Result run(const RandomCase& random, unsigned seed, bool usual_loop) {
  Simulation display{random.first, seed};
  display.usual_loop = usual_loop;
  display.gpu = random.gpu;
  display.cpu = [&, spread = std::minstd_rand{seed}]() mutable {
    return random.least_work + random.work_jitter * static_cast<std::int64_t>(spread() % 64) / 64;
  };
  display.run(300);
  display.clock = random.second.clock;
  if (random.moves) display.move_to(random.second);
  display.run(std::max<std::int64_t>(500, 3s / display.period));
  return display.run(3000);
}

}  // namespace

std::string fault_on_random_display(unsigned seed) {
  const RandomCase random{seed};
  const DisplayModel& model = random.second;
  const Simulation::Result ours = run(random, seed, false);
  const Simulation::Result usual = run(random, seed, true);
  const Duration work = random.least_work + random.work_jitter + random.gpu;
  const Duration limit = model.period / 2 + work + model.deadline + model.deadline_jitter;

  std::string fault;
  if (ours.missed > usual.missed + 0.002) {
    fault = fmt::format("MISSED {:.2f}% against {:.2f}%", 100 * ours.missed, 100 * usual.missed);
  } else if (ours.rate < usual.rate * 0.997 || ours.rate * in_ms(model.period) > 1002) {
    fault = fmt::format("RATE {:.2f} against {:.2f}", ours.rate, usual.rate);
  } else if (ours.latency > usual.latency + 100us) {
    fault =
        fmt::format("SLOWER {:.2f} ms against {:.2f}", in_ms(ours.latency), in_ms(usual.latency));
  } else if (model.clock == TrueClock::right && ours.latency > limit + 1500us) {
    fault = fmt::format("LIMIT {:.2f} ms against {:.2f}", in_ms(ours.latency), in_ms(limit));
  }
  if (fault.empty()) return "";
  return fmt::format(
      "seed {}: {}. {}; work {:.2f} + {:.2f} + {:.2f}{}", seed, fault, describe(model),
      in_ms(random.least_work), in_ms(random.work_jitter), in_ms(random.gpu),
      describe(random.first) != describe(model) ? "; before that " + describe(random.first) : "");
}
