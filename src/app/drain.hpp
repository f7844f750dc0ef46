#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "dispatch/tracker.hpp"

namespace mainspring::detail {

/// The step of shutdown that waits for accepted work: the application's own, and all that is on
/// the worker queues.
class Drain {
 public:
  /// `count_own` makes a tracker count the application's own work. `done` is called once, on any
  /// thread, and must not point at the application.
  void begin(std::function<void()> done, const std::function<void(Tracker&)>& count_own);

  /// Thread 0 calls it in each turn. It returns when it next wants to be called.
  [[nodiscard]] TimePoint look();

 private:
  /// The worker queues' share of the whole. A flush that ends after the application may touch it.
  struct Workers {
    void release() noexcept {
      if (!released.exchange(true)) whole->leave();
    }
    const std::shared_ptr<Tracker> whole = Tracker::make();
    std::atomic<bool> released{false};
  };

  const std::shared_ptr<Workers> workers_ = std::make_shared<Workers>();
  std::atomic<TimePoint> began_{never};
  // Only for thread 0.
  TimePoint next_look_{};
  bool complained_ = false;
};

}  // namespace mainspring::detail
