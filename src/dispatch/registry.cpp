#include "dispatch/registry.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "dispatch/exit.hpp"
#include "dispatch/pinned_core.hpp"
#include "dispatch/pool.hpp"
#include "dispatch/scope_state.hpp"

namespace mainspring::detail {
namespace {

template <class T>
struct Registry {
  /// It is never destroyed, because static objects have queues and scopes.
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  std::mutex mutex;  // Guards the list.
  std::list<std::weak_ptr<T>> entries;
};

template <class T>
std::vector<std::shared_ptr<T>> all_living() {
  std::vector<std::shared_ptr<T>> living;  // It outlasts the lock, which a destructor takes.
  const std::lock_guard lock{Registry<T>::instance().mutex};
  for (const auto& entry : Registry<T>::instance().entries) {
    if (auto object = entry.lock()) living.push_back(std::move(object));
  }
  return living;
}

}  // namespace

template <class T>
void Enrolment<T>::begin(const std::shared_ptr<T>& object) {
  if (is_forked_child) return;
  auto& registry = Registry<T>::instance();
  const std::lock_guard lock{registry.mutex};
  place_ = registry.entries.emplace(registry.entries.end(), object);
}

template <class T>
void Enrolment<T>::end() noexcept {
  if (!place_ || is_forked_child) return;
  auto& registry = Registry<T>::instance();
  const std::lock_guard lock{registry.mutex};
  registry.entries.erase(*place_);
  place_.reset();
}

template class Enrolment<Flushable>;
template class Enrolment<PinnedCore>;
template class Enrolment<ScopeState>;

Tracker& all_flushed() {
  static auto* const tracker = new Tracker;
  return *tracker;
}

bool flush_pools() {
  bool busy = false;
  for (const auto& queue : all_living<Flushable>()) busy |= queue->flush();
  return busy;
}

bool WorkerWatch::sees_work() {
  const TimePoint now = Clock::now();
  const auto before = std::exchange(first_seen_, {});
  bool busy = false;
  for (const auto& queue : all_living<Flushable>()) {
    queue->visit_work([&](std::uint64_t job) {
      const auto seen = before.find({queue.get(), job});
      const TimePoint since = seen != before.end() ? seen->second.first : now;
      if (job != 0 && queue->priority() == Priority::blocking)
        first_seen_[{queue.get(), job}] = {since, queue};
      busy = busy || now - since < std::chrono::seconds{1};
    });
  }
  return busy;
}

bool others_have_backlog(const QueueCore& except) {
  const auto queues = all_living<PinnedCore>();
  return std::any_of(queues.begin(), queues.end(), [&](const auto& queue) {
    return queue.get() != &except && queue->backlog() > 0;
  });
}

bool leave_flush_to_scopes(Duration waited) {
  using namespace std::chrono_literals;
  // A task of a scope that nobody has asked about its stop most likely ends by itself. It may still
  // be waiting for a flag that its owner's destructor sets.
  auto scopes = all_living<ScopeState>();
  std::erase_if(scopes, [&](const auto& scope) {
    return scope->cancels(false) || scope->running == 0 || waited < (scope->watched ? 100ms : 3s);
  });
  if (scopes.empty()) return false;

  const Flushable::Excused excused = [&](const Tracker* tracker) {
    return std::any_of(scopes.begin(), scopes.end(),
                       [&](const auto& scope) { return scope.get() == tracker; });
  };
  std::vector<const Tracker*> in_the_way;
  bool flushed = true;
  for (const auto& queue : all_living<Flushable>()) {
    flushed &=
        queue->is_flushed(excused, [&](const Tracker* scope) { in_the_way.push_back(scope); });
  }
  if (!flushed && waited < 1s) return false;
  for (const auto& scope : scopes) {
    const bool must_end = std::count(in_the_way.begin(), in_the_way.end(), scope.get()) > 0;
    if (flushed || must_end) scope->outlasts_shutdown = true;
    if (must_end) scope->stop(ScopeState::Stage::stopped);
  }
  if (!flushed) Pool::replace_busy_workers();  // Such tasks may have taken every worker.
  return flushed;
}

void stop_watched_scopes(unsigned made_under) {
  for (const auto& scope : all_living<ScopeState>()) {
    if (scope->made_under != made_under || !scope->watched || scope->cancels(false)) continue;
    scope->outlasts_shutdown = true;
    scope->stop(ScopeState::Stage::stopped);
  }
}

void stop_all_scopes() {
  for (const auto& scope : all_living<ScopeState>()) scope->stop(ScopeState::Stage::stopped);
}

void mark_pinned_queues(Tracker& tracker) {
  for (const auto& queue : all_living<PinnedCore>()) {
    if (queue->is_served() && queue->backlog() > 0) queue->mark(tracker);
  }
}

}  // namespace mainspring::detail
