#pragma once

#include <fmt/format.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "mainspring/core/named_enum.hpp"

namespace spdlog::sinks {
class sink;
}

/// Two logs on spdlog. Everything here is safe from any thread, also before and after `main`.
namespace mainspring::log {

MAINSPRING_NAMED_ENUM(Level, std::uint8_t, trace, debug, info, warn, error, critical, off)

/// One log. Call it with a level and an fmt string, which is checked at compile time.
class Logger {
 public:
  enum class Source : std::uint8_t { library, app };
  explicit constexpr Logger(Source source) : source_(source) {}

  /// Lines below `level` are dropped before they are formatted. The default is `info`.
  void set_level(Level level) noexcept { level_ = level; }
  [[nodiscard]] bool enabled(Level level) const noexcept {
    return level >= level_.load(std::memory_order_relaxed);  // It guards no other data.
  }

  template <class... Args>
  void operator()(Level level, fmt::format_string<Args...> format, Args&&... args) const {
    if (enabled(level)) write(level, text_of(format), fmt::make_format_args(args...));
  }

 private:
  // fmt 9 has only the conversion, and fmt 12.2 deprecates that.
  template <class Format>
  static fmt::string_view text_of(const Format& format) {
    if constexpr (requires { format.get(); }) {
      return format.get();
    } else {
      return format;
    }
  }

  void write(Level level, fmt::string_view format, fmt::format_args args) const;

  Source source_;
  std::atomic<Level> level_{Level::info};
};

/// Mainspring's own log.
extern constinit Logger library;
/// The program's log. The functions below write to it.
extern constinit Logger app;

/// Sends both logs to `sinks` in place of standard error, and gives the sinks our line format.
/// To use another format, call a sink's `set_pattern` afterwards.
void set_sinks(std::vector<std::shared_ptr<spdlog::sinks::sink>> sinks);

/// Sees every line of both logs while it lives, beside the sinks. `see` runs on the thread that
/// logs, one call at a time, and must not log.
class Listener {
 public:
  explicit Listener(std::function<void(Level, std::string_view line)> see);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

 private:
  std::shared_ptr<spdlog::sinks::sink> sink_;
};

template <class... Args>
void trace(fmt::format_string<Args...> format, Args&&... args) {
  app(Level::trace, format, std::forward<Args>(args)...);
}
template <class... Args>
void debug(fmt::format_string<Args...> format, Args&&... args) {
  app(Level::debug, format, std::forward<Args>(args)...);
}
template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  app(Level::info, format, std::forward<Args>(args)...);
}
template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  app(Level::warn, format, std::forward<Args>(args)...);
}
template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  app(Level::error, format, std::forward<Args>(args)...);
}
template <class... Args>
void critical(fmt::format_string<Args...> format, Args&&... args) {
  app(Level::critical, format, std::forward<Args>(args)...);
}

}  // namespace mainspring::log
