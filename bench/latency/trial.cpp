// One process presses the keys. The loop runs in a child of it, and tells which frame first held
// each press and when the compositor showed that frame.

#include "latency/trial.hpp"

#include <fmt/format.h>
#include <linux/input-event-codes.h>

#include <list>
#include <sstream>
#include <thread>

#include "latency/keyboard.hpp"
#include "latency/probe.hpp"
#include "rig/virtual_seat.hpp"

namespace {

/// Every loop gets this long to settle.
constexpr ms::Duration warm_up = 3s;

double now_in_ms() { return in_ms(ms::Clock::now().time_since_epoch()); }

Figures evaluate(const std::string& frames, const std::vector<double>& presses) {
  std::vector<double> latencies;
  std::vector<double> until_settled;
  std::vector<double> gaps;
  std::vector<int> steps;
  std::vector<double> early_leads;
  std::vector<double> last_leads;
  std::istringstream lines{frames};
  Probe::Seen seen;
  int at_first = 0;
  double started = 0;
  double before = 0;
  for (double shown = 0; lines >> seen.presses >> seen.settled >> seen.steps >> started >> shown;
       before = shown) {
    if (shown < presses.front()) at_first = std::max(seen.presses, 0);
    const auto note = [&](std::vector<double>& times, int count) {
      while (std::ssize(times) < count) times.push_back(shown - presses.at(times.size()));
    };
    note(latencies, seen.presses - at_first);
    note(until_settled, seen.settled);
    if (before < presses.front() || shown <= before || shown > presses.back()) continue;
    gaps.push_back(shown - before);
    steps.push_back(seen.steps);
    if (std::abs(shown - presses.front() + in_ms(warm_up - 9500ms)) < 500) {
      early_leads.push_back(shown - started);
    }
    if (presses.back() - shown < 1000) last_leads.push_back(shown - started);
  }
  if (latencies.size() != presses.size()) throw std::runtime_error("A loop lost key presses.");
  const double period = quantile(gaps, 0.25);
  double missed = 0;
  for (const double gap : gaps) missed += std::max(0.0, std::round(gap / period) - 1);
  Figures figures{{"input_to_present_mean", mean(latencies)},
                  {"input_to_present_p99", quantile(latencies, 0.99)},
                  {"missed_refreshes", 100 * missed / (missed + static_cast<double>(gaps.size()))},
                  {"lead_at_end", quantile(last_leads, 0.5)}};
  if (!early_leads.empty()) figures["lead_at_10_s"] = quantile(early_leads, 0.5);
  if (until_settled.empty()) return figures;

  // A loop hears of a missed refresh up to three frames before or after it is seen.
  double uneven = 0;
  for (std::ptrdiff_t i = 3; i + 3 < std::ssize(gaps); ++i) {
    const double longest = *std::max_element(gaps.begin() + i - 3, gaps.begin() + i + 4);
    uneven += steps[static_cast<std::size_t>(i)] != 1 && longest < 1.5 * period ? 1 : 0;
  }
  figures["uneven_steps"] = 100 * uneven / static_cast<double>(gaps.size());
  figures["input_to_full_speed"] = mean(until_settled);
  return figures;
}

Figures press_keys(const Trial& trial) {
  std::mt19937 random{std::random_device{}()};
  const Keyboard keyboard = keyboard_of(trial.display);
  if (trial.hertz != 60) {
    run_command(
        {"swaymsg", fmt::format("output HEADLESS-1 mode --custom 640x480@{}Hz", trial.hertz)});
  }
  std::list<Process> busy;
  for (int i = 0; i < trial.busy_processes; ++i) {
    busy.emplace_back(std::vector<std::string>{own_path(), "busy"});
  }
  Process loop{{own_path(), "loop", trial.display, trial.loop, trial.work, trial.program}};
  const auto tap = [&](std::uint32_t code) {
    keyboard(code, true, loop);
    std::this_thread::sleep_for(2ms);
    keyboard(code, false, loop);
  };
  for (int tries = 0; loop.errors().find("ready") == std::string::npos; ++tries) {
    if (tries == 1000) throw std::runtime_error(trial.loop + " did not start: " + loop.errors());
    std::this_thread::sleep_for(20ms);
  }
  tap(KEY_LEFTSHIFT);  // mutter's seat gets its keyboard with the first key.
  std::optional<VirtualSeat> pointer;
  const auto move_to = [&](std::size_t x) {
    pointer->move_to(static_cast<double>(x + 170) / 640, 0.5);
  };
  if (trial.program == "pointer") pointer.emplace();
  for (int i = 0; i < 10; ++i) {
    if (pointer) move_to(0);
    std::this_thread::sleep_for((warm_up - 500ms) / 10);
  }

  std::vector<double> presses;
  const ms::Duration pause = trial.program == "game" ? 50ms : 1ms;
  for (const auto end = ms::Clock::now() + trial.seconds * 1s; ms::Clock::now() < end;) {
    std::this_thread::sleep_for(pause + random() % 17'000 * 1us);  // At a random phase.
    presses.push_back(now_in_ms());
    pointer ? move_to(presses.size()) : tap(KEY_SPACE);
    if (pointer && presses.size() == 300) break;  // The window ends soon after.
  }
  std::this_thread::sleep_for(200ms);
  tap(KEY_ESC);
  if (loop.wait() != 0) throw std::runtime_error(trial.loop + " failed: " + loop.errors());
  return evaluate(loop.output(), presses);
}

}  // namespace

Figures run_trial(const Trial& trial) {
  Process presser{{"env", "REFRESH_MODEL=" REFRESH_MODEL, WITH_DISPLAY, trial.display, own_path(),
                   "press", trial.display, trial.loop, trial.work, std::to_string(trial.hertz),
                   std::to_string(trial.busy_processes), std::to_string(trial.seconds),
                   trial.program}};
  if (presser.wait(trial.seconds * 1s + 2min) != 0) throw std::runtime_error(presser.errors());
  return parse_figures(presser.output());
}

std::optional<int> play_part(const std::vector<std::string>& arguments) {
  const std::string part = arguments.empty() ? "" : arguments[0];
  const auto number = [&](std::size_t place) { return std::stoi(arguments.at(place)); };
  if (part == "busy") work_for(1h);
  if (part == "press") {
    return print_figures(press_keys({arguments.at(1), arguments.at(2), arguments.at(3), number(4),
                                     number(5), number(6), arguments.at(7)}));
  }
  if (part != "loop") return std::nullopt;
  block_key_signals();
  Probe probe{arguments.at(1), arguments.at(3), arguments.at(4)};
  if (!run_peer(probe, arguments.at(2))) run_ours(probe, arguments.at(2));
  probe.print();
  std::_Exit(0);
}
