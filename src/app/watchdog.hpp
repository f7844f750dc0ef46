#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>

#include "mainspring/core/detail/sync.hpp"

namespace mainspring::detail {

/// Logs, once for each time, which of the application's threads has been stuck for seconds. It
/// looks only while a thread is busy, so it never wakes an idle program.
class Watchdog {
 public:
  enum class Thread : std::uint8_t { main, frame, gl };

  /// Marks a thread as busy for its lifetime.
  class Busy {
   public:
    Busy(Watchdog& watchdog, Thread thread) noexcept;
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { ++beats_; }

   private:
    std::atomic<std::uint64_t>& beats_;
  };

  Watchdog() = default;
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { stop(); }

  void start();
  void stop() noexcept;

 private:
  struct alignas(cache_line) Pulse {
    std::atomic<std::uint64_t> beats{0};  // Odd while busy.
    // The watchdog's own.
    std::uint64_t seen = 0;
    int unchanged = 0;
  };

  void watch();
  bool look();

  std::array<Pulse, 3> pulses_;
  std::atomic<bool> watching_{false};
  std::atomic<bool> stopping_{false};
  Signal wake_;
  std::thread thread_;
};

}  // namespace mainspring::detail
