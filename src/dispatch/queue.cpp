#include "mainspring/dispatch/queue.hpp"

#include "dispatch/concurrent_core.hpp"
#include "dispatch/exit.hpp"
#include "dispatch/hold.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/serial_core.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring {
namespace {

template <class Core>
Queue make_queue(std::string name, Priority priority) {
  const auto core = std::make_shared<Core>(std::move(name), priority);
  core->enrolment.begin(core);
  return detail::QueueAccess::handle(core);
}

// One function for each priority, so that asking for one starts no threads of another.
template <Priority priority>
const Queue& global(const char* name) {
  static const auto* const queue = new Queue{Queue::concurrent(name, priority)};
  return *queue;
}

}  // namespace

Queue Queue::serial(std::string name, Priority priority) {
  return make_queue<detail::SerialCore>(std::move(name), priority);
}

Queue Queue::concurrent(std::string name, Priority priority) {
  return make_queue<detail::ConcurrentCore>(std::move(name), priority);
}

std::string_view Queue::name() const noexcept { return core_->name(); }

bool Queue::is_current() const noexcept { return core_->is_current(); }

const Queue& global_queue(Priority priority) {
  switch (priority) {
    case Priority::high:
      return global<Priority::high>("global high");
    case Priority::background:
      return global<Priority::background>("global background");
    case Priority::blocking:
      return global<Priority::blocking>("global blocking");
    case Priority::normal:
      break;
  }
  return global<Priority::normal>("global");
}

bool detail::submit_job(QueueCore& queue, JobRef job, Entry entry, Tracker* tracker) {
  if (Ledger::is_on() && !is_forked_child) [[unlikely]] {
    return Ledger::instance().submit(queue, job, entry, tracker, Work::task);
  }
  return enqueue(queue, job, entry, tracker);
}

bool detail::enqueue(QueueCore& queue, JobRef job, Entry entry, Tracker* tracker) {
  if (is_forked_child) return false;
  if (tracker == nullptr) return queue.push(job, entry, nullptr);
  tracker->enter(queue.bits());
  try {
    if (Hold* const hold = tracker->active_hold(); hold != nullptr && hold->park(queue, job)) {
      return true;
    }
    if (queue.push(job, entry, tracker)) return true;
  } catch (...) {
    tracker->leave();
    throw;
  }
  tracker->leave();
  return false;
}

void detail::run_sync(QueueCore& queue, FunctionRef<> fn, Entry entry) {
  if (is_forked_child) throw_forked("sync()");
  if (Ledger::is_on()) [[unlikely]] {
    return Ledger::instance().sync(queue, fn, entry);
  }
  queue.sync(fn, entry);
}

}  // namespace mainspring
