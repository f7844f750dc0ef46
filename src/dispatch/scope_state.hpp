#pragma once

#include <atomic>
#include <list>
#include <stop_token>

#include "dispatch/tracker.hpp"

namespace mainspring::detail {

/// Counts a scope's tasks, timers and coroutines.
class ScopeState final : public Tracker {
 public:
  void stop() noexcept {
    stopped = true;
    stop_source.request_stop();
  }

  /// Marks the calling thread as running the scope's code. A thread that stops the scope sets
  /// `stopped` and then reads `running`. This does the reverse, so one of them sees the other.
  class Running : Activity {
   public:
    explicit Running(ScopeState& scope) noexcept
        : Activity(nullptr, &scope.running), scope_(scope) {
      ++scope_.running;
    }
    ~Running() { --scope_.running; }

   private:
    ScopeState& scope_;
  };

  /// Resumes one of its coroutines from outside any other.
  template <class Resume>
  void enter_coroutine(Resume resume) {
    const Activity activity{nullptr, &coroutines};
    resume();
  }

  const ThreadState* blocked = nullptr;  // In block_on(), from before the first task to the end.
  std::stop_source stop_source;
  std::atomic<bool> stopped{false};
  std::atomic<unsigned> running{0};
  std::atomic<std::size_t> coroutines{0};  // Spawned and started, and not yet destroyed.
  std::list<std::weak_ptr<ScopeState>>::iterator place;  // Among the scopes that an exit stops.
};

}  // namespace mainspring::detail
