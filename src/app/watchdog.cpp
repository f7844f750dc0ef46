#include "app/watchdog.hpp"

#include <array>
#include <utility>

#include "core/threads.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {
namespace {

constexpr Duration interval = std::chrono::milliseconds{250};
constexpr std::chrono::seconds stuck_after{3};

}  // namespace

Watchdog::Busy::Busy(Watchdog& watchdog, Thread thread) noexcept
    : beats_(watchdog.pulses_[static_cast<std::size_t>(thread)].beats) {
  ++beats_;
  if (!watchdog.watching_ && !watchdog.watching_.exchange(true)) watchdog.wake_.set();
}

void Watchdog::start() {
  thread_ = start_thread("watchdog", [this] { watch(); });
}

void Watchdog::stop() noexcept {
  stopping_ = true;
  wake_.set();
  if (thread_.joinable()) thread_.join();
}

void Watchdog::watch() {
  while (!stopping_) {
    if (wake_.wait_until(watching_ ? Clock::now() + interval : never)) {
      wake_.reset();
      continue;
    }
    // A thread beats and then reads `watching_`, so it is seen by the look or it wakes us.
    watching_ = false;
    if (look()) watching_ = true;
  }
}

bool Watchdog::look() {
  static constexpr std::array names{"main", "frame", "gl"};
  bool any_busy = false;
  for (std::size_t index = 0; index < pulses_.size(); ++index) {
    Pulse& pulse = pulses_[index];
    const std::uint64_t beats = pulse.beats;
    pulse.unchanged = std::exchange(pulse.seen, beats) == beats ? pulse.unchanged + 1 : 0;
    if (beats % 2 == 0) continue;
    any_busy = true;
    if (pulse.unchanged == stuck_after / interval) {
      log::library(log::Level::warn,
                   "The thread \"{}\" has been stuck in one hook, draw or task for {} seconds. "
                   "Move slow work to a queue of its own.",
                   names.at(index), stuck_after.count());
    }
  }
  return any_busy;
}

}  // namespace mainspring::detail
