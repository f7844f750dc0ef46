// Key press to picture, on each compositor.

#include "latency/trial.hpp"

namespace {

struct Scenario {
  /// Each of our loops, and the suffix of its rows. One run of a peer stands beside them all.
  std::vector<std::pair<std::string, std::string>> ours;
  Trial trial{};
  std::vector<std::string> peers{"glfw"};
  std::vector<Measure> measures{
      {"input_to_present_mean", "ms"}, {"input_to_present_p99", "ms"}, {"missed_refreshes", "%"}};
};

void compare(Report& report, const Scenario& scenario) {
  const auto run = [&](const std::string& loop, const std::vector<std::string>& suffixes) {
    return [&scenario, loop, suffixes] {
      Trial trial = scenario.trial;
      trial.loop = loop;
      if (loop == "ours_with_no_update") trial.loop = "frame", trial.work = "0";
      Figures rows;
      for (const auto& [name, value] : run_trial(trial)) {
        for (const std::string& suffix : suffixes) rows[name + suffix] = value;
      }
      return rows;
    };
  };
  std::vector<Measure> measures;
  std::vector<Contender> contenders;
  std::vector<std::string> suffixes;
  for (const auto& [loop, suffix] : scenario.ours) {
    for (const auto& [name, unit] : scenario.measures) measures.push_back({name + suffix, unit});
    contenders.push_back({"ours", run(loop, {suffix})});
    suffixes.push_back(suffix);
  }
  for (const std::string& peer : scenario.peers) contenders.push_back({peer, run(peer, suffixes)});
  report.compare(measures, contenders);
}

Scenario game_on(const std::string& display, const std::string& suffix) {
  return {.ours = {{"frame", "_step" + suffix}},
          .trial = {.display = display, .seconds = 6, .program = "game"},
          .measures = {{"input_to_present_mean", "ms"},
                       {"input_to_present_p99", "ms"},
                       {"input_to_full_speed", "ms"},
                       {"uneven_steps", "%"}}};
}

}  // namespace

int main(int argc, char** argv) {
  if (const auto status = play_part({argv + 1, argv + argc})) return *status;
  Report report{argc, argv, 3};
  const std::vector<std::pair<std::string, std::string>> compositors{
      {"wayland", ""}, {"mutter", "_mutter"}, {"kwin", "_kwin"}, {"weston", "_weston"}};

  for (const auto& [display, suffix] : compositors) {
    compare(report, {.ours = {{"frame", suffix},
                              {"vulkan", "_vulkan" + suffix},
                              {"own_loop", "_own_loop" + suffix}},
                     .trial = {.display = display},
                     .peers = {"glfw", "glfw_finish", "sdl3", "sdl3_double_buffer",
                               "frame_callback", "tuned"}});
  }
  for (const auto& [display, suffix] : compositors) compare(report, game_on(display, suffix));
  compare(report, game_on("xwayland", "_xwayland"));
  compare(report, {.ours = {{"frame", "_late_pointer"},
                            {"split", "_late_pointer_split"},
                            {"single", "_late_pointer_single"}},
                   .trial = {.work = "12", .program = "pointer"},
                   .peers = {"glfw", "glfw_polls_again", "ours_with_no_update"}});
  for (const Scenario& scenario : std::vector<Scenario>{
           {{{"frame", "_xwayland"}}, {.display = "xwayland"}, {"glfw", "glfw_sleep"}},
           {{{"split", "_split"}, {"single", "_single"}, {"swap_returns", "_swap_returns"}}},
           {{{"frame", "_8ms"}}, {.work = "8"}},
           {{{"frame", "_14ms"}}, {.work = "14"}},
           {{{"frame", "_random_work"}}, {.work = "random"}},
           {{{"frame", "_rare_spikes"}}, {.work = "spikes", .seconds = 8}},
           {{{"frame", "_120hz"}}, {.hertz = 120}},
           {{{"frame", "_two_busy_processes"}}, {.busy_processes = 2}}}) {
    compare(report, scenario);
  }

  // These take long, so they run only when --only asks for them.
  for (const std::string display : {"wayland", "mutter", "kwin", "weston", "xwayland"}) {
    const std::string suffix = display == "wayland" ? "_sway" : "_" + display;
    if (report.asks_for("one_minute")) {
      compare(report, {{{"frame", "_one_minute" + suffix}}, {.display = display, .seconds = 60}});
    }
    if (report.asks_for("ten_minutes") && display != "xwayland") {
      compare(
          report,
          {.ours = {{"frame", "_ten_minutes" + suffix}},
           .trial = {.display = display, .seconds = 600},
           .peers = {},
           .measures = {{"lead_at_10_s", "ms"}, {"lead_at_end", "ms"}, {"missed_refreshes", "%"}}});
    }
  }
  return report.finish();
}
