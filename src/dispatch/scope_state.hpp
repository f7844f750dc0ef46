#pragma once

#include <atomic>
#include <stop_token>

#include "dispatch/tracker.hpp"

namespace mainspring::detail {

/// Counts a scope's tasks, timers and coroutines.
class ScopeState final : public Tracker {
 public:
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

  std::stop_source stop_source;
  std::atomic<bool> stopped{false};
  std::atomic<unsigned> running{0};
};

}  // namespace mainspring::detail
