#pragma once

#include <atomic>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <memory>
#include <span>
#include <utility>

#include "mainspring/dispatch/detail/burst.hpp"
#include "mainspring/dispatch/queue.hpp"

// The work of every awaiter is out of line. Once a coroutine is handed to another thread its frame
// may be gone, and clang 14 keeps inlined temporaries and thread-local addresses in that frame.
namespace mainspring::detail {

class Suspension;
struct Lineage;

struct PromiseBase {
  ScopeState* scope = nullptr;
  Suspension* parent = nullptr;  ///< Null if a scope spawned it.
  std::exception_ptr error;
  bool parting = false;  ///< `on_detach` began it, so it goes on when its scope stops.
  BurstCounted counted;
};

/// A coroutine that another one starts and waits for.
struct Child {
  std::coroutine_handle<> handle;
  PromiseBase* promise;
};

/// Ends a coroutine: wakes its parent, or destroys it and tells its scope.
void finish_task(std::coroutine_handle<> task, PromiseBase& promise) noexcept;

/// A suspended coroutine. It goes on when every hold on it is released, always on a known queue.
class Suspension {
 public:
  Suspension() = default;
  Suspension(const Suspension&) = delete;
  Suspension& operator=(const Suspension&) = delete;

  [[nodiscard]] static bool await_ready() noexcept { return false; }

  /// Releases one hold. The last resumes the coroutine on the queue where it was suspended: inline
  /// if `may_run_here` and that is the caller's queue. A closed queue unwinds it right here.
  void release(bool may_run_here) noexcept;
  void cancel() noexcept;

  /// Unwinds the coroutines of `scope` that wait for a queue which the caller holds. Returns
  /// whether there were any.
  static bool unwind_held_up(ScopeState& scope) noexcept;

 protected:
  template <std::derived_from<PromiseBase> Promise>
  void bind(std::coroutine_handle<Promise> handle) noexcept {
    handle_ = handle;
    scope_ = handle.promise().scope;
    parting_ = handle.promise().parting;
  }
  [[nodiscard]] ScopeState* scope() const noexcept { return scope_; }

  /// Moves the coroutine to `queue`. Returns false if it is cancelled and must go on here.
  bool hop(QueueCore& queue);

  /// Starts a wait with `holds` holds and one more for the caller, who ends with `suspend`.
  /// The coroutine comes back to `home`, by default the caller's queue.
  const std::shared_ptr<QueueCore>& prepare(std::size_t holds,
                                            std::shared_ptr<QueueCore> home = nullptr);
  /// Returns false if every other hold is gone, and the coroutine goes on here.
  bool suspend() noexcept;

  /// Runs each of `children` up to its first suspension, and goes on when all have ended. It takes
  /// the place of `prepare` and `suspend`, and returns what that does.
  bool await_children(std::span<const Child> children);

  void throw_if_cancelled() const;
  /// In a recording, the coroutine goes on under an id that does not depend on who resumed it.
  void take_up_lineage() const noexcept;
  /// It is known only in a run that is recorded or replayed.
  [[nodiscard]] bool is_off_frame_thread() const noexcept { return lineage_ != nullptr; }

 private:
  class Resume;
  class Trampoline;

  bool release_on_frame_queue(bool may_run_here) noexcept;

  std::coroutine_handle<> handle_;
  ScopeState* scope_ = nullptr;
  std::shared_ptr<QueueCore> home_;
  std::shared_ptr<Lineage> lineage_;
  std::atomic<std::size_t> holds_{0};
  bool cancelled_ = false;
  bool parting_ = false;
  // For the `Trampoline` that it is on.
  Suspension* below_ = nullptr;
  std::span<const Child> unstarted_;
};

}  // namespace mainspring::detail
