#include "mainspring/dispatch/scope.hpp"

#include "dispatch/exit.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/pinned_core.hpp"
#include "dispatch/scope_state.hpp"
#include "dispatch/wait.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/awaitables.hpp"

namespace mainspring {
namespace {

unsigned own_levels(const void* work) noexcept {
  unsigned count = 0;
  for (const auto* level = detail::this_thread.top; level != nullptr; level = level->below) {
    if (level->work == work) ++count;
  }
  return count;
}

/// For a scope that is destroyed by its own job, or by one that its jobs are queued behind. Tasks
/// will see that it has stopped, so only coroutines, and what other threads run now, have to end.
void wait_for_started(detail::ScopeState& scope) noexcept {
  using namespace std::chrono_literals;
  const unsigned own_jobs = own_levels(&scope.running);
  const unsigned own_coroutines = own_levels(&scope.coroutines);
  const TimePoint start = Clock::now();
  try {
    detail::Signal nobody_sets;
    while (scope.running > own_jobs || scope.coroutines > own_coroutines) {
      if (detail::Suspension::unwind_held_up(scope) || detail::PinnedCore::serve_for(scope))
        continue;
      // The search cannot tell a coroutine from a task that may stay, so it gets both only late.
      const bool stuck = scope.running <= own_jobs && Clock::now() > start + 1s;
      const detail::Wait wait{{.call = "~Scope()",
                               .work = &scope.running,
                               .tracker = stuck ? &scope : nullptr,
                               .others_only = true},
                              nobody_sets};
      detail::block_until(nobody_sets, {scope.queue_bits()}, Clock::now() + 200us);
    }
  } catch (const DeadlockError& error) {
    log::library(log::Level::critical, "{}", error.what());
    std::terminate();
  }
}

}  // namespace

detail::ScopeState& detail::ScopeState::of(const Scope& scope) noexcept {
  return static_cast<ScopeState&>(tracker_of(scope));
}

void detail::ScopeState::stop(Stage stage) noexcept {
  auto mark_stopped = [&] {
    Stage before = stage_;
    while (before < stage && !stage_.compare_exchange_weak(before, stage)) {
    }
  };
  if (is_forked_child) return mark_stopped();
  Ledger::is_on() ? Ledger::instance().stop_scope(*this, FunctionRef<>{mark_stopped})
                  : mark_stopped();
  hold.lift();
  const Lineage::Scope which_callbacks_there_are_depends_on_timing{nullptr};
  stop_source.request_stop();
}

void detail::ScopeState::fail(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const QueueClosed& closed) {
    // It is no failure of a task that waits for its scope to stop if the queues end first.
    if (outlasts_shutdown && watched) return log::library(log::Level::warn, "{}", closed.what());
  } catch (...) {
  }
  report_failure(error);
}

std::optional<detail::Entry> detail::admit(const ScopeState& scope) noexcept {
  const void* const parting = Parting::current();
  if (scope.cancels(parting == &scope)) return Lineage::waste_turn(), std::nullopt;
  return parting != nullptr ? Entry::parting : Entry::plain;
}

void detail::run_unless_stopped(ScopeState& scope, Entry entry, FunctionRef<> fn) {
  if (!scope.hold.pass()) return;
  const ScopeState::Running running{scope, entry == Entry::parting};
  if (scope.cancels(entry == Entry::parting || scope.outlasts_shutdown)) return;
  Lineage::passed_check();
  fn();
}

detail::Tracker& detail::tracker_of(const Scope& scope) noexcept { return *scope.state_; }

void detail::run_to_end(const Queue& queue, Task<> task) {
  if (is_forked_child) throw_forked("block_on()");
  const Scope scope;
  ScopeState::of(scope).blocked = &this_thread;
  const bool accepted = scope.spawn(queue, std::move(task));
  scope.wait();
  if (!accepted || scope.stopped()) stand_aside_for_exit();
}

std::stop_token detail::stop_token_of(const ScopeState& scope) noexcept {
  scope.watched = true;
  return scope.stop_source.get_token();
}

Scope::Scope() : state_(detail::Tracker::make<detail::ScopeState>()) {
  state_->enrolment.begin(state_);
}

Scope::~Scope() {
  if (detail::is_forked_child) return;
  state_->enrolment.end();
  state_->stop(detail::ScopeState::Stage::stopped);
  try {
    wait();
  } catch (const DeadlockError&) {
    stop();
    wait_for_started(*state_);
  }
}

bool Scope::spawn(const Queue& queue, Task<> task) const {
  detail::TaskAccess::handle(task).promise().scope = state_.get();
  return async(queue, [task = std::move(task)]() mutable {
    const auto handle = detail::TaskAccess::release(task);
    detail::ScopeState& scope = *handle.promise().scope;
    handle.promise().parting = detail::Parting::current() != nullptr;
    scope.enter();  // finish_task() undoes both.
    ++scope.coroutines;
    scope.enter_coroutine(handle);
  });
}

void Scope::stop() const noexcept { state_->stop(detail::ScopeState::Stage::cancelled); }

bool Scope::stopped() const noexcept {
  if (!state_->watched) state_->watched = true;
  return state_->cancels(false);
}

std::stop_token Scope::stop_token() const noexcept { return detail::stop_token_of(*state_); }

bool Scope::empty() const noexcept { return state_->empty(); }

void Scope::wait() const { state_->wait_until(never, "Scope::wait()"); }

}  // namespace mainspring
