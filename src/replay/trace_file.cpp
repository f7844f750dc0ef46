#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <thread>
#include <utility>

#include "mainspring/core/log.hpp"
#include "mainspring/core/thread.hpp"
#include "mainspring/core/trace.hpp"
#include "mainspring/dispatch/wakeup.hpp"
#include "mainspring/replay.hpp"
#include "replay/files.hpp"

namespace mainspring {

class TraceFile::Writer {
 public:
  explicit Writer(const std::filesystem::path& path)
      : file_(std::in_place, path, detail::OutputFile::Access::usual) {
    thread_ = std::thread{[this] {
      set_thread_name("trace");
      while (!stopping_) {
        wakeup_.wait_until(Clock::now() + std::chrono::milliseconds{20});
        collect();
      }
    }};
  }

  ~Writer() {
    stopping_ = true;
    wakeup_.notify();
    thread_.join();
    collect();
    text_ += "\n]}\n";
    write_out();
    if (dropped_ > 0) {
      log::library(log::Level::warn, "The trace lacks {} entries that came too fast.", dropped_);
    }
  }

 private:
  void collect() {
    dropped_ += capture_.collect([this](const trace::Entry& entry) {
      if (threads_.insert(entry.thread).second) {
        fmt::format_to(
            std::back_inserter(text_),
            R"({}{{"ph":"M","name":"thread_name","pid":1,"tid":{},"args":{{"name":{}}}}})",
            std::exchange(separator_, ",\n"), entry.thread, json_of(entry.thread_name));
      }
      add(entry);
    });
    write_out();
  }

  void add(const trace::Entry& entry) {
    const auto out = std::back_inserter(text_);
    const auto microseconds = [](Duration time) { return to_seconds(time) * 1e6; };
    fmt::format_to(out,
                   ",\n"
                   R"({{"name":{},"pid":1,"tid":{},"ts":{:.3f},)",
                   json_of(entry.name), entry.thread,
                   microseconds(std::max(entry.begin, start_) - start_));
    if (entry.end == never) {
      text_ += R"("ph":"i","s":"t"})";
    } else {
      fmt::format_to(out, R"("ph":"X","dur":{:.3f}}})", microseconds(entry.end - entry.begin));
    }
  }

  static std::string json_of(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void write_out() {
    try {
      if (file_) file_->write(text_);
    } catch (const FileError& error) {
      log::library(log::Level::error, "{} The trace ends here, and the program goes on.",
                   error.what());
      file_.reset();
    }
    text_.clear();
  }

  const TimePoint start_ = Clock::now();
  trace::Capture capture_;
  std::optional<detail::OutputFile> file_;
  std::string text_ = "{\"traceEvents\":[\n";
  const char* separator_ = "";
  std::set<unsigned> threads_;
  std::uint64_t dropped_ = 0;

  std::atomic<bool> stopping_{false};
  Wakeup wakeup_;
  std::thread thread_;
};

TraceFile::TraceFile(const std::filesystem::path& file) : writer_(std::make_unique<Writer>(file)) {}

TraceFile::~TraceFile() = default;

}  // namespace mainspring
