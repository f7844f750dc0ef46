#include "support/report.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "rig/process.hpp"

ms::Duration read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds{time.tv_sec} + ms::Duration{time.tv_nsec};
}

namespace {

long sleeps_of_other_threads() {
  rusage process{};
  rusage thread{};
  getrusage(RUSAGE_SELF, &process);
  getrusage(RUSAGE_THREAD, &thread);
  return process.ru_nvcsw - thread.ru_nvcsw;
}

void print(const Report::Row& row) {
  std::string line =
      fmt::format("{:<44}{:<10} ours {:<9.4g}", row.measure.name, row.measure.unit, row.ours);
  for (const auto& [name, value] : row.peers) {
    line += fmt::format(" {} {:.4g}", name, value);
    if (row.ours > 0) line += fmt::format(" ({:.2f}x)", value / row.ours);
  }
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

}  // namespace

Report::Report(int argc, char** argv, int usual_rounds) : rounds_(usual_rounds) {
  CLI::App flags{"Lower is better. A ratio above 1 means that ours is ahead."};
  flags.add_option("--json", json_, "Also write the rows to this file");
  flags.add_option("--only", only_, "Run only the comparisons with a row whose name holds this");
  flags.add_option("--rounds", rounds_, "Runs of each contender")->check(CLI::Range(1, 1000));
  try {
    flags.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(flags.exit(error) == 0 ? 0 : 2);  // NOLINT(concurrency-mt-unsafe): no thread yet.
  }
}

void Report::compare(const std::vector<Measure>& measures,
                     const std::vector<Contender>& contenders) {
  const auto wanted = [&](const Measure& one) { return one.name.find(only_) != std::string::npos; };
  if (std::none_of(measures.begin(), measures.end(), wanted)) return;

  std::map<std::string, std::map<std::string, std::vector<double>>> samples;
  for (std::size_t round = 0; round < static_cast<std::size_t>(rounds_); ++round) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      const Contender& contender = contenders[(round + turn) % contenders.size()];
      for (const auto& [row, value] : contender.run())
        samples[row][contender.name].push_back(value);
    }
  }
  for (const Measure& measure : measures) {
    Row& row = rows_.emplace_back(Row{measure, 0, {}});
    for (const auto& [name, values] : samples.at(measure.name)) {
      (name == "ours" ? row.ours : row.peers[name]) = quantile(values, 0.5);
    }
    print(row);
  }
}

void Report::compare(
    const Measure& measure,
    const std::vector<std::pair<std::string, std::function<double()>>>& contenders) {
  std::vector<Contender> named;
  named.reserve(contenders.size());
  for (const auto& contender : contenders) {
    named.push_back({contender.first, [&] { return Figures{{measure.name, contender.second()}}; }});
  }
  compare({measure}, named);
}

int Report::finish() const {
  if (json_.empty()) return 0;
  auto list = nlohmann::ordered_json::array();
  for (const Row& row : rows_) {
    list.push_back({{"name", row.measure.name},
                    {"unit", row.measure.unit},
                    {"ours", row.ours},
                    {"peers", row.peers}});
  }
  if (std::ofstream{json_} << list.dump(1) << std::endl) return 0;
  fmt::print(stderr, "Cannot write {}.\n", json_);
  return 1;
}

double quantile(std::vector<double> samples, double share) {
  std::sort(samples.begin(), samples.end());
  const double place = share * static_cast<double>(samples.size() - 1);
  return std::lerp(samples.at(static_cast<std::size_t>(place)),
                   samples.at(static_cast<std::size_t>(std::ceil(place))),
                   place - std::floor(place));
}

double mean(const std::vector<double>& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

void work_for(ms::Duration time) {
  const ms::Duration end = read_clock(CLOCK_THREAD_CPUTIME_ID) + time;
  while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end) {
    for (int i = 0; i < 2000; ++i) keep(i);
  }
}

Usage::Usage() : cpu_(read_clock(CLOCK_PROCESS_CPUTIME_ID)), switches_(sleeps_of_other_threads()) {}

ms::Duration Usage::cpu() const { return read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_; }

double Usage::percent_of_a_core() const {
  return 100 * in_ns(cpu()) / in_ns(ms::Clock::now() - start_);
}

double Usage::wake_ups() const {
  return static_cast<double>(sleeps_of_other_threads() - switches_);
}

double resident_megabytes() {
  double size = 0;
  double resident = 0;
  std::ifstream{"/proc/self/statm"} >> size >> resident;
  return resident * static_cast<double>(getpagesize()) / (1 << 20);
}

std::string own_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

Figures run_child(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{own_path(), "child"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return parse_figures(run_command(command));
}

int print_figures(const Figures& figures) {
  fmt::print("{}\n", nlohmann::json(figures).dump());
  return std::fflush(stdout);
}

Figures parse_figures(const std::string& text) {
  return nlohmann::json::parse(text).get<Figures>();
}
