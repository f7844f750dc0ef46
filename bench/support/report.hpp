#pragma once

#include <algorithm>
#include <ctime>
#include <functional>
#include <mainspring/core/time.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ms = mainspring;
using namespace std::chrono_literals;

/// One run's figures, by the name of their row.
using Figures = std::map<std::string, double>;

struct Contender {
  std::string name;  ///< "ours", or a peer's.
  std::function<Figures()> run;
};

struct Measure {
  std::string name;
  std::string unit;  ///< Lower is better.
};

/// Runs contenders in turn, and gives the medians as a table and as JSON.
class Report {
 public:
  struct Row {
    Measure measure;
    double ours = 0;
    std::map<std::string, double> peers;
  };

  /// Takes `--json FILE`, `--only TEXT` and `--rounds N`.
  Report(int argc, char** argv, int usual_rounds);

  /// Each round runs every contender once, starting with another each time.
  void compare(const std::vector<Measure>& measures, const std::vector<Contender>& contenders);

  /// The same for runs that give one figure.
  void compare(const Measure& measure,
               const std::vector<std::pair<std::string, std::function<double()>>>& contenders);

  /// Whether `--only` holds this text.
  [[nodiscard]] bool asks_for(const std::string& text) const {
    return only_.find(text) != std::string::npos;
  }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// Writes the JSON, and returns the exit status.
  [[nodiscard]] int finish() const;

 private:
  std::string json_, only_;
  int rounds_;
  std::vector<Row> rows_;
};

[[nodiscard]] double quantile(std::vector<double> samples, double share);
[[nodiscard]] double mean(const std::vector<double>& samples);

[[nodiscard]] inline double in_ns(ms::Duration time) { return static_cast<double>(time.count()); }
[[nodiscard]] inline double in_us(ms::Duration time) { return in_ns(time) / 1e3; }
[[nodiscard]] inline double in_ms(ms::Duration time) { return in_ns(time) / 1e6; }

template <class F>
[[nodiscard]] ms::Duration time_of(F work) {
  const ms::TimePoint start = ms::Clock::now();
  work();
  return ms::Clock::now() - start;
}

[[nodiscard]] ms::Duration read_clock(clockid_t clock);

/// Spins until the thread has had `time` of a core, so that being preempted does not shorten it.
void work_for(ms::Duration time);

/// What the whole process has used since it was made.
class Usage {
 public:
  Usage();
  [[nodiscard]] ms::Duration cpu() const;
  [[nodiscard]] double percent_of_a_core() const;
  /// Of all threads but the caller.
  [[nodiscard]] double wake_ups() const;

 private:
  ms::TimePoint start_ = ms::Clock::now();
  ms::Duration cpu_;
  long switches_;
};

[[nodiscard]] double resident_megabytes();

/// Runs this program again with `arguments`, and reads the figures that it prints as JSON. A peer
/// whose threads spin then cannot disturb the next one.
[[nodiscard]] Figures run_child(const std::vector<std::string>& arguments);
[[nodiscard]] std::string own_path();
int print_figures(const Figures& figures);
[[nodiscard]] Figures parse_figures(const std::string& text);

/// Keeps the compiler from dropping the work that led to `value`.
template <class T>
void keep(const T& value) {
  __asm__ __volatile__("" : : "g"(&value) : "memory");
}
