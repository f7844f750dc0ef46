#include <fmt/format.h>

#include "queues/workloads.hpp"

namespace {

const std::vector<std::pair<std::string, Figures (*)(const std::string&)>> peers{
    {"ours", run_ours}, {"libdispatch", run_libdispatch},
    {"tbb", run_tbb},   {"taskflow", run_taskflow},
    {"asio", run_asio}, {"mutex", run_mutex}};

int run_as_child(const std::string& peer, const std::string& workload) {
  if (workload == "main_queue_post") return print_figures(run_main_queue(peer));
  for (const auto& [name, run] : peers) {
    if (name == peer) return print_figures(run(workload));
  }
  return 2;
}

void compare(Report& report, const std::vector<Measure>& measures) {
  const std::string workload = measures[0].name;
  std::vector<Contender> contenders;
  for (const auto& peer : peers) {
    const std::string name = peer.first;
    const bool has_main_queue = name == "ours" || name == "libdispatch" || name == "mutex";
    if (workload == "main_queue_post" && !has_main_queue) continue;
    contenders.push_back({name, [=] { return run_child({name, workload}); }});
  }
  report.compare(measures, contenders);
}

void print_geometric_means(const Report& report) {
  std::vector<double> to_libdispatch;
  std::vector<double> to_best;
  for (const Report::Row& row : report.rows()) {
    if (row.measure.unit != "ns/task") continue;
    double best = row.peers.at("libdispatch");
    to_libdispatch.push_back(std::log(best / row.ours));
    for (const auto& peer : row.peers) best = std::min(best, peer.second);
    to_best.push_back(std::log(best / row.ours));
  }
  if (to_best.empty()) return;
  fmt::print(
      "\nGeometric mean of the ns/task rows: {:.1f}x libdispatch, {:.1f}x the best peer of each.\n",
      std::exp(mean(to_libdispatch)), std::exp(mean(to_best)));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 4 && std::string_view{argv[1]} == "child") std::_Exit(run_as_child(argv[2], argv[3]));
  Report report{argc, argv, 5};
  for (const char* name :
       {"serial_async_1_producer", "serial_async_4_producers", "serial_async_48_byte_capture",
        "serial_async_256_byte_capture", "serial_async_1024_byte_capture",
        "serial_async_4096_byte_capture", "group_of_a_million", "thousand_serial_queues",
        "sync_idle_queue", "sync_pinned_thread", "coroutine_hop", "main_queue_post"}) {
    compare(report, {{name, "ns/task"}});
  }
  compare(report,
          {{"wake_up", "us"}, {"cpu_at_one_post_a_ms", "% of a core"}, {"idle_wake_ups", "count"}});
  for (const char* name :
       {"timer_lateness", "parallel_loop_100k", "parallel_loop_100k_once_a_frame",
        "parallel_loop_1k", "parallel_loop_10m"}) {
    compare(report, {{name, "us"}});
  }
  print_geometric_means(report);
  return report.finish();
}
