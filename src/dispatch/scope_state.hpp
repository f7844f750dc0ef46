#pragma once

#include <atomic>
#include <stop_token>
#include <utility>

#include "dispatch/hold.hpp"
#include "dispatch/lineage.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring {
class Scope;
}

namespace mainspring::detail {

/// Parting work is what `on_detach` posts to a scope, and what that posts in turn. It runs even
/// though the scope stops right after the hook. This marks what the calling thread posts as such.
class Parting {
 public:
  /// For `on_detach` itself.
  Parting() noexcept : Parting(this) {}
  /// For a job. `scope` is its own if it is parting work, and else null.
  explicit Parting(const void* scope) noexcept : outer_(exchange(scope)) {}
  Parting(const Parting&) = delete;
  Parting& operator=(const Parting&) = delete;
  ~Parting() { current_ = outer_; }

  [[nodiscard]] static const void* current() noexcept { return current_; }
  static const void* exchange(const void* mark) noexcept { return std::exchange(current_, mark); }

 private:
  static inline constinit thread_local const void* current_ = nullptr;
  const void* outer_;
};

/// Counts a scope's tasks, timers and coroutines.
class ScopeState final : public Tracker {
 public:
  enum class Stage : std::uint8_t {
    open,
    stopped,    ///< By a shutdown or a destructor. Parting work goes on.
    cancelled,  ///< By `Scope::stop`. Nothing does.
  };

  static ScopeState& of(const Scope& scope) noexcept;

  void stop(Stage stage) noexcept;
  /// Whether work that is, or is not, parting work must end.
  [[nodiscard]] bool cancels(bool parting) const noexcept {
    return stage_ > (parting ? Stage::stopped : Stage::open);
  }

  void fail(const std::exception_ptr& error) noexcept override;

  /// Marks the calling thread as running the scope's code. A thread that stops the scope sets the
  /// stage and then reads `running`. This does the reverse, so one of them sees the other.
  class Running final : Activity {
   public:
    Running(ScopeState& scope, bool parting) noexcept
        : Activity(nullptr, &scope.running), scope_(scope), parting_(parting ? &scope : nullptr) {
      ++scope_.running;
    }
    ~Running() { --scope_.running; }

   private:
    [[nodiscard]] Tracker* scope() const noexcept override { return &scope_; }

    ScopeState& scope_;
    Parting parting_;
  };

  /// Resumes one of its coroutines from outside any other.
  template <class Resume>
  void enter_coroutine(Resume resume) {
    const Activity activity{nullptr, &coroutines};
    resume();
  }

  const ThreadState* blocked = nullptr;  // In block_on(), from before the first task to the end.
  std::stop_source stop_source;
  std::atomic<unsigned> running{0};
  std::atomic<std::size_t> coroutines{0};  // Spawned and started, and not yet destroyed.
  Hold hold{*this};
  Progress::List progress;
  /// Names the application on whose threads it was made, if any.
  const unsigned made_under = FailureSink::number_of_thread();
  /// The program has asked for its stop token, or whether it has stopped.
  mutable std::atomic<bool> watched{false};
  /// A shutdown did not wait for its tasks, so those that it has accepted run like parting work.
  std::atomic<bool> outlasts_shutdown{false};
  Enrolment<ScopeState> enrolment;

 private:
  std::atomic<Stage> stage_{Stage::open};
};

}  // namespace mainspring::detail
