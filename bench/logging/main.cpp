#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

#include <mainspring/core/log.hpp>

#include "support/report.hpp"

namespace {

template <class Log>
double each(int lines, Log log) {
  return in_ns(time_of([&] {
           for (int i = 0; i < lines; ++i) {
             log(i);
             keep(i);
           }
         })) /
         lines;
}

}  // namespace

int main(int argc, char** argv) {
  Report report{argc, argv, 15};
  const auto sink = [] { return std::make_shared<spdlog::sinks::basic_file_sink_mt>("/dev/null"); };
  ms::log::set_sinks({sink()});
  spdlog::logger plain{"app", sink()};
  plain.set_pattern("%T.%e %^%l%$ %n [%t] %v");  // The same fields, with the thread's number.
  const std::string long_text(2000, 'x');

  report.compare(
      {"line", "ns"},
      {{"ours",
        [] {
          return each(200'000, [](int i) { ms::log::info("frame {} took {:.2f} ms", i, 1.5); });
        }},
       {"spdlog", [&] {
          return each(200'000, [&](int i) { plain.info("frame {} took {:.2f} ms", i, 1.5); });
        }}});
  report.compare(
      {"long_line", "ns"},
      {{"ours", [&] { return each(50'000, [&](int i) { ms::log::info("{} {}", i, long_text); }); }},
       {"spdlog",
        [&] { return each(50'000, [&](int i) { plain.info("{} {}", i, long_text); }); }}});
  report.compare(
      {"disabled_line", "ns"},
      {{"ours", [] { return each(20'000'000, [](int i) { ms::log::trace("frame {}", i); }); }},
       {"spdlog", [&] { return each(20'000'000, [&](int i) { plain.trace("frame {}", i); }); }}});
  return report.finish();
}
