#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "mainspring/core/time.hpp"

/// Trace points. They cost one load while nothing captures them. Any thread.
namespace mainspring::trace {

namespace detail {
extern constinit std::atomic<bool> capturing;
void record(std::string_view name, TimePoint begin, TimePoint end) noexcept;
}  // namespace detail

[[nodiscard]] inline bool enabled() noexcept {
  return detail::capturing.load(std::memory_order_relaxed);  // It guards no other data.
}

/// Puts its own lifetime on the calling thread's lane. `name` must outlive it.
class Zone {
 public:
  explicit Zone(std::string_view name) noexcept
      : name_(name), begin_(enabled() ? Clock::now() : never) {}
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;
  ~Zone() {
    if (begin_ != never) [[unlikely]] {
      detail::record(name_, begin_, Clock::now());
    }
  }

 private:
  std::string_view name_;
  TimePoint begin_;
};

/// Puts one moment on the calling thread's lane.
inline void mark(std::string_view name, TimePoint time = Clock::now()) noexcept {
  if (enabled()) detail::record(name, time, never);
}

struct Entry {
  unsigned thread;
  std::string_view thread_name;
  std::string_view name;  ///< Its first 1,024 bytes.
  TimePoint begin;
  TimePoint end;  ///< `never` for a mark.
};

/// Turns the trace points on while it lives. Each thread keeps up to 2 MB of entries until they
/// are collected, and drops what does not fit.
class Capture {
 public:
  /// Throws `UsageError` if another is alive.
  Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  /// Hands over the entries since the last call, and returns how many were dropped.
  std::uint64_t collect(const std::function<void(const Entry&)>& take) const;
};

}  // namespace mainspring::trace
