#include "dispatch/registry.hpp"

#include <cstdlib>
#include <mutex>
#include <vector>

#include "dispatch/tracker.hpp"

namespace mainspring::detail {
namespace {

/// Runs what the queues have accepted before static objects are destroyed under their tasks. The
/// first round lets those tasks post follow-up work.
void drain_at_exit() {
  // An exit from a task, or from a thread that others may be waiting for, cannot wait for them.
  if (this_thread.top != nullptr || this_thread.pinned != nullptr) return;
  for (const bool closing : {false, true}) {
    process_is_exiting = closing;
    flush_pools();
    all_flushed().wait_until(never, "exit()");
  }
}

struct Registry {
  std::mutex mutex;  // Guards the list.
  std::list<std::weak_ptr<Flushable>> queues;
};

Registry& registry() {
  static auto* const instance = [] {
    std::atexit(drain_at_exit);
    return new Registry;
  }();
  return *instance;
}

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
  std::unique_lock lock{registry().mutex};
  const std::vector<std::weak_ptr<Flushable>> queues(registry().queues.begin(),
                                                     registry().queues.end());
  lock.unlock();
  bool busy = false;
  for (const auto& entry : queues) {
    if (const auto queue = entry.lock()) busy |= queue->flush();
  }
  return busy;
}

}  // namespace mainspring::detail
