#include "mainspring/core/log.hpp"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/dist_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <algorithm>

#include "mainspring/core/detail/quiet_pipes.hpp"
#include "mainspring/core/error.hpp"
#include "mainspring/core/thread.hpp"

namespace mainspring::log {
namespace {

static_assert(static_cast<int>(Level::trace) == SPDLOG_LEVEL_TRACE &&
              static_cast<int>(Level::off) == SPDLOG_LEVEL_OFF);

// Sinks format on the thread that logs, so its name is at hand.
class ThreadNameFlag final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& /*message*/, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const std::string_view name = thread_name();
    line.append(name.data(), name.data() + name.size());
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<ThreadNameFlag>();
  }
};

std::unique_ptr<spdlog::formatter> make_formatter(const std::string& line_end) {
  auto formatter =
      std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::local, line_end);
  formatter->add_flag<ThreadNameFlag>('N').set_pattern("%T.%e %^%l%$ %n [%N] %v");
  return formatter;
}

// The outlet's lock is around every call.
class ListenerSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit ListenerSink(std::function<void(Level, std::string_view)> see)
      : base_sink(make_formatter("")), see_(std::move(see)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    see_(static_cast<Level>(message.level), {line.data(), line.size()});
  }
  void flush_() override {}

  std::function<void(Level, std::string_view)> see_;
};

/// Standard error may be a pipe whose reader has gone, which must not end the program.
class ErrorStreamSink final : public spdlog::sinks::sink {
  void log(const spdlog::details::log_msg& message) override {
    const detail::QuietPipes quiet;
    stream_.log(message);
  }
  void flush() override {}  // Each line is flushed as it is written.
  void set_pattern(const std::string& pattern) override { stream_.set_pattern(pattern); }
  void set_formatter(std::unique_ptr<spdlog::formatter> formatter) override {
    stream_.set_formatter(std::move(formatter));
  }

  spdlog::sinks::stderr_color_sink_mt stream_;
};

struct Backend {
  Backend() {
    for (spdlog::logger* logger : {&library, &app}) {
      logger->set_level(spdlog::level::trace);
      logger->flush_on(spdlog::level::warn);
    }
    use({std::make_shared<ErrorStreamSink>()});
  }

  void use(std::vector<spdlog::sink_ptr> sinks) {
    for (const auto& sink : sinks)
      sink->set_formatter(make_formatter(spdlog::details::os::default_eol));
    outlet->flush();
    const std::lock_guard lock{mutex};
    sinks.insert(sinks.end(), listeners.begin(), listeners.end());
    outlet->set_sinks(std::move(sinks));
  }

  std::mutex mutex;  // Guards `listeners`.
  std::vector<spdlog::sink_ptr> listeners;

  std::shared_ptr<spdlog::sinks::dist_sink_mt> outlet =
      std::make_shared<spdlog::sinks::dist_sink_mt>();
  spdlog::logger library{"mainspring", outlet};
  spdlog::logger app{"app", outlet};
};

// Never destroyed: static destructors and workers may log while the process exits.
Backend& backend() {
  static auto* const instance = new Backend;
  return *instance;
}

}  // namespace

constinit Logger library{Logger::Source::library};
constinit Logger app{Logger::Source::app};

void Logger::write(Level level, fmt::string_view format, fmt::format_args args) const {
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender(text), format, args);
  spdlog::logger& logger = source_ == Source::app ? backend().app : backend().library;
  logger.log(static_cast<spdlog::level::level_enum>(level),
             spdlog::string_view_t{text.data(), text.size()});
}

void set_sinks(std::vector<std::shared_ptr<spdlog::sinks::sink>> sinks) {
  if (std::find(sinks.begin(), sinks.end(), nullptr) != sinks.end()) {
    throw UsageError("log::set_sinks() was given a null sink. To silence the logs, pass no sinks.");
  }
  backend().use(std::move(sinks));
}

Listener::Listener(std::function<void(Level, std::string_view)> see)
    : sink_(std::make_shared<ListenerSink>(std::move(see))) {
  const std::lock_guard lock{backend().mutex};
  backend().listeners.push_back(sink_);
  backend().outlet->add_sink(sink_);
}

Listener::~Listener() {
  const std::lock_guard lock{backend().mutex};
  std::erase(backend().listeners, sink_);
  backend().outlet->remove_sink(sink_);
}

}  // namespace mainspring::log
