#pragma once

#include <atomic>
#include <memory>

#include "core/os.hpp"
#include "dispatch/alarms.hpp"

namespace mainspring::detail {

class Pool;

/// What a worker shows of itself to its pool's `StallWatch`. It lives as long as the process.
struct WorkerPulse {
  enum class State : std::uint8_t {
    idle,     ///< Between runnables, or in one of the library's waits.
    working,  ///< In the program's code.
    stalled,  ///< There too, but the pool no longer counts it as awake.
  };

  /// Its own thread calls it whenever it makes progress.
  void beat() noexcept {  // The count guards no other data.
    beats.store(beats.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  std::atomic<State> state{State::idle};
  std::atomic<unsigned> beats{0};
  // The watch's own.
  unsigned seen = 0;
  os::ThreadProbe probe;
  WorkerPulse* next = nullptr;
};

/// Finds the workers that are blocked in a wait that the library cannot see, such as a future's or
/// a mutex's, so that spare threads take their place. It looks, from the timer thread, only while
/// work waits and every worker is taken. A worker that is computing is never replaced.
class StallWatch final : public Alarm, public std::enable_shared_from_this<StallWatch> {
 public:
  explicit StallWatch(Pool& pool) noexcept : pool_(pool) {}

  /// Each worker calls it once, under its pool's mutex.
  void add(WorkerPulse& worker) noexcept;

  /// Work waits, and no worker is free.
  void start() noexcept {
    if (!watching_ && !watching_.exchange(true)) look_after(first_pause);
  }

  /// Replaces each worker that is in the program's code, whether it is blocked or not.
  void replace_all() noexcept;

 private:
  static constexpr Duration first_pause = std::chrono::milliseconds{10};
  static constexpr Duration longest_pause = std::chrono::milliseconds{80};

  void ring() noexcept override;
  void look_after(Duration pause) noexcept;

  Pool& pool_;
  std::atomic<WorkerPulse*> workers_{nullptr};
  std::atomic<bool> watching_{false};
  Duration pause_{};  // Only for the thread that set `watching_`, and then for the timer thread.
};

}  // namespace mainspring::detail
