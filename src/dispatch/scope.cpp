#include "mainspring/dispatch/scope.hpp"

#include "dispatch/scope_state.hpp"
#include "dispatch/wait.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/awaitables.hpp"

namespace mainspring {
namespace {

/// For a scope that is destroyed by its own job, or by one that its jobs are queued behind. Those
/// will see that it has stopped, so only the ones that other threads run now have to end.
void wait_for_running(const detail::ScopeState& scope) noexcept {
  unsigned own = 0;
  for (const auto* level = detail::this_thread.top; level != nullptr; level = level->below) {
    if (level->work == &scope.running) ++own;
  }
  try {
    detail::Signal nobody_sets;
    while (scope.running > own) {
      const detail::Wait wait{{.call = "~Scope()", .work = &scope.running, .others_only = true},
                              nobody_sets};
      detail::block_until(nobody_sets, 0, Clock::now() + std::chrono::microseconds{200});
    }
  } catch (const DeadlockError& error) {
    log::library(log::Level::critical, "{}", error.what());
    std::terminate();
  }
}

}  // namespace

void detail::run_unless_stopped(ScopeState& scope, FunctionRef<> fn) {
  const ScopeState::Running running{scope};
  if (!scope.stopped) fn();
}

detail::Tracker& detail::tracker_of(const Scope& scope) noexcept { return *scope.state_; }

std::stop_token detail::stop_token_of(const ScopeState& scope) noexcept {
  return scope.stop_source.get_token();
}

Scope::Scope() : state_(detail::Tracker::make<detail::ScopeState>()) {}

Scope::~Scope() {
  stop();
  try {
    wait();
  } catch (const DeadlockError&) {
    wait_for_running(*state_);
  }
}

bool Scope::spawn(const Queue& queue, Task<> task) const {
  detail::TaskAccess::handle(task).promise().scope = state_.get();
  return async(queue, [task = std::move(task)]() mutable {
    const auto handle = detail::TaskAccess::release(task);
    handle.promise().scope->enter();  // finish_task() leaves.
    handle.resume();
  });
}

void Scope::stop() const noexcept {
  state_->stopped = true;
  state_->stop_source.request_stop();
}

bool Scope::stopped() const noexcept { return state_->stopped; }

std::stop_token Scope::stop_token() const noexcept { return detail::stop_token_of(*state_); }

bool Scope::empty() const noexcept { return state_->empty(); }

void Scope::wait() const { state_->wait_until(never, "Scope::wait()"); }

}  // namespace mainspring
