// Key press to picture, under headless sway. This process presses the keys. Each loop runs in a
// child, and tells which frame first held each press and when the compositor used that frame.

#include <fmt/format.h>
#include <linux/input-event-codes.h>

#include <list>
#include <sstream>
#include <thread>

#include "latency/probe.hpp"
#include "rig/process.hpp"
#include "rig/virtual_seat.hpp"

namespace {

struct Scenario {
  std::string suffix;
  std::string work = "2";
  std::string variant = "frame";
  int hertz = 60;
  int busy_processes = 0;
  int presses = 150;
  std::vector<std::string> peers{"glfw"};
};

int run_as_child(const std::string& loop, const std::string& work) {
  if (loop == "busy") work_for(1h);
  Probe probe{work};
  if (loop == "glfw" || loop == "frame_callback") {
    run_glfw(probe, loop == "frame_callback");
  } else if (loop == "sdl3") {
    run_sdl3(probe);
  } else {
    run_ours(probe, loop);
  }
  probe.print();
  return 0;
}

double now_in_ms() { return in_ms(ms::Clock::now().time_since_epoch()); }

Figures evaluate(const std::string& frames, const std::vector<double>& presses,
                 const std::string& suffix) {
  std::vector<double> latencies;
  std::vector<double> gaps;
  std::istringstream lines{frames};
  std::size_t seen = 0;
  double before = 0;
  for (std::uint32_t stamp = 0; lines >> seen >> stamp;) {
    // The compositor cuts the same clock to whole milliseconds, in 32 bits.
    const double shown = stamp + 0.5 + 0x1p32 * std::round((presses[0] - stamp) / 0x1p32);
    while (latencies.size() < seen) latencies.push_back(shown - presses.at(latencies.size()));
    if (before > presses.front() && shown > before) gaps.push_back(shown - before);
    before = shown;
  }
  if (latencies.size() != presses.size()) throw std::runtime_error("A loop lost key presses.");
  const double period = quantile(gaps, 0.25);
  double missed = 0;
  for (const double gap : gaps) missed += std::max(0.0, std::round(gap / period) - 1);
  return {
      {"input_to_present_mean" + suffix, mean(latencies)},
      {"input_to_present_p99" + suffix, quantile(latencies, 0.99)},
      {"missed_refreshes" + suffix, 100 * missed / (missed + static_cast<double>(gaps.size()))}};
}

Figures measure(VirtualSeat& seat, const std::string& loop, const Scenario& scenario) {
  static std::mt19937 random{std::random_device{}()};
  run_command(
      {"swaymsg", fmt::format("output HEADLESS-1 mode --custom 640x480@{}Hz", scenario.hertz)});
  std::list<Process> busy;
  for (int i = 0; i < scenario.busy_processes; ++i) {
    busy.emplace_back(std::vector<std::string>{own_path(), "child", "busy", "0"});
  }
  Process child{{own_path(), "child", loop, scenario.work}};
  for (int tries = 0; child.errors().find("ready") == std::string::npos; ++tries) {
    if (tries == 1000) throw std::runtime_error(loop + " did not start: " + child.errors());
    std::this_thread::sleep_for(20ms);
  }
  std::this_thread::sleep_for(500ms);

  std::vector<double> presses;
  for (int i = 0; i < scenario.presses; ++i) {
    std::this_thread::sleep_for(2ms + random() % 33'000 * 1us);  // At a random phase.
    presses.push_back(now_in_ms());
    seat.key(KEY_SPACE, true);
    std::this_thread::sleep_for(2ms);
    seat.key(KEY_SPACE, false);
  }
  std::this_thread::sleep_for(200ms);
  for (const bool down : {true, false}) seat.key(KEY_ESC, down);
  if (child.wait() != 0) throw std::runtime_error(loop + " failed: " + child.errors());
  return evaluate(child.output(), presses, scenario.suffix);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 4 && std::string_view{argv[1]} == "child") std::_Exit(run_as_child(argv[2], argv[3]));
  Report report{argc, argv, 3};
  VirtualSeat seat;
  const std::vector<Scenario> scenarios{
      {.suffix = "", .presses = 400, .peers = {"glfw", "sdl3", "frame_callback"}},
      {.suffix = "_swap_returns", .variant = "swap_returns"},
      {.suffix = "_swap_returns_stepped", .variant = "swap_returns_stepped"},
      {.suffix = "_8ms", .work = "8"},
      {.suffix = "_14ms", .work = "14"},
      {.suffix = "_random_work", .work = "random"},
      {.suffix = "_rare_spikes", .work = "spikes", .presses = 300},
      {.suffix = "_120hz", .hertz = 120},
      {.suffix = "_split", .variant = "split"},
      {.suffix = "_single", .variant = "single"},
      {.suffix = "_two_busy_processes", .busy_processes = 2}};
  for (const Scenario& scenario : scenarios) {
    std::vector<Contender> contenders{
        {"ours", [&] { return measure(seat, scenario.variant, scenario); }}};
    for (const std::string& peer : scenario.peers) {
      contenders.push_back({peer, [&] { return measure(seat, peer, scenario); }});
    }
    report.compare({{"input_to_present_mean" + scenario.suffix, "ms"},
                    {"input_to_present_p99" + scenario.suffix, "ms"},
                    {"missed_refreshes" + scenario.suffix, "%"}},
                   contenders);
  }
  return report.finish();
}
