#include "dispatch/registry.hpp"

#include <cstdlib>
#include <mutex>
#include <vector>

#include "core/os.hpp"
#include "dispatch/scope_state.hpp"

namespace mainspring::detail {
namespace {

struct Registry {
  std::mutex mutex;  // Guards the lists.
  std::list<std::weak_ptr<Flushable>> queues;
  std::list<std::weak_ptr<ScopeState>> scopes;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

/// Visits with no lock held.
template <class T, class Visit>
void for_each_living(const std::list<std::weak_ptr<T>>& list, Visit visit) {
  std::unique_lock lock{registry().mutex};
  const std::vector<std::weak_ptr<T>> entries(list.begin(), list.end());
  lock.unlock();
  for (const auto& entry : entries) {
    if (const auto living = entry.lock()) visit(*living);
  }
}

/// Stops the scopes, and runs what the queues have accepted.
void drain() {
  // An exit from a task, or from a thread that others may be waiting for, cannot wait for them.
  if (this_thread.top != nullptr || this_thread.pinned != nullptr) return;
  for_each_living(registry().scopes, [](ScopeState& scope) { scope.stop(); });
  flush_pools();
  all_flushed().wait_until(never, "exit()");
}

/// A thread's objects end before any static one, which the tasks may be using. The first round
/// lets them post follow-up work.
struct DrainAsMainEnds {
  ~DrainAsMainEnds() {
    for (int round = 0; round < 2 && os::is_main_thread(); ++round) drain();
  }
};

/// What the destructors of static objects post runs too. After that the queues refuse.
void drain_at_exit() {
  drain();
  process_is_exiting = true;
  drain();
}

[[maybe_unused]] const bool drains = [] {
  static thread_local const DrainAsMainEnds as_main_ends;
  return std::atexit(drain_at_exit) == 0;
}();

}  // namespace

constinit std::atomic<bool> process_is_exiting{false};

void Flushable::enrol(const std::shared_ptr<Flushable>& queue) {
  const std::lock_guard lock{registry().mutex};
  queue->place_ = registry().queues.emplace(registry().queues.end(), queue);
}

Flushable::~Flushable() {
  if (!place_) return;
  const std::lock_guard lock{registry().mutex};
  registry().queues.erase(*place_);
}

Tracker& all_flushed() {
  static auto* const tracker = new Tracker;
  return *tracker;
}

bool flush_pools() {
  bool busy = false;
  for_each_living(registry().queues, [&](Flushable& queue) { busy |= queue.flush(); });
  return busy;
}

void enrol_scope(const std::shared_ptr<ScopeState>& scope) {
  const std::lock_guard lock{registry().mutex};
  scope->place = registry().scopes.emplace(registry().scopes.end(), scope);
}

void forget_scope(ScopeState& scope) noexcept {
  const std::lock_guard lock{registry().mutex};
  registry().scopes.erase(scope.place);
}

}  // namespace mainspring::detail
