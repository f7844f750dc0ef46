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

namespace {

/// Every loop gets this long to settle.
constexpr ms::Duration warm_up = 3s;

double now_in_ms() { return in_ms(ms::Clock::now().time_since_epoch()); }

Figures evaluate(const std::string& frames, const std::vector<double>& presses) {
  std::vector<double> latencies;
  std::vector<double> gaps;
  std::vector<double> early_leads;
  std::vector<double> last_leads;
  std::istringstream lines{frames};
  std::size_t seen = 0;
  double started = 0;
  double before = 0;
  for (double shown = 0; lines >> seen >> started >> shown; before = shown) {
    while (latencies.size() < seen) latencies.push_back(shown - presses.at(latencies.size()));
    if (before < presses.front() || shown <= before || shown > presses.back()) continue;
    gaps.push_back(shown - before);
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
  Process loop{{own_path(), "loop", trial.display, trial.loop, trial.work}};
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
  std::this_thread::sleep_for(warm_up - 500ms);

  std::vector<double> presses;
  for (const auto end = ms::Clock::now() + trial.seconds * 1s; ms::Clock::now() < end;) {
    std::this_thread::sleep_for(1ms + random() % 17'000 * 1us);  // At a random phase.
    presses.push_back(now_in_ms());
    tap(KEY_SPACE);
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
                   std::to_string(trial.busy_processes), std::to_string(trial.seconds)}};
  if (presser.wait(trial.seconds * 1s + 2min) != 0) throw std::runtime_error(presser.errors());
  return parse_figures(presser.output());
}

std::optional<int> play_part(const std::vector<std::string>& arguments) {
  const std::string part = arguments.empty() ? "" : arguments[0];
  const auto number = [&](std::size_t place) { return std::stoi(arguments.at(place)); };
  if (part == "busy") work_for(1h);
  if (part == "press") {
    return print_figures(press_keys(
        {arguments.at(1), arguments.at(2), arguments.at(3), number(4), number(5), number(6)}));
  }
  if (part != "loop") return std::nullopt;
  block_key_signals();
  Probe probe{arguments.at(1), arguments.at(3)};
  if (!run_peer(probe, arguments.at(2))) run_ours(probe, arguments.at(2));
  probe.print();
  std::_Exit(0);
}
