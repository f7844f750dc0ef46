#include "dispatch/wait.hpp"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <utility>

#include "dispatch/pinned_core.hpp"
#include "dispatch/pool.hpp"
#include "dispatch/spin.hpp"
#include "dispatch/tracker.hpp"
#include "mainspring/core/thread.hpp"

namespace mainspring::detail {
namespace {

/// Guards the two below. It is never destroyed, since a thread may wait while the process exits.
std::mutex& graph_mutex() {
  static auto* const instance = new std::mutex;
  return *instance;
}
constinit Wait* waits = nullptr;
constinit std::uint64_t searches = 0;

std::string cycle_message(const Awaited& awaited, const std::vector<std::string>& path) {
  std::string cycle;
  const std::string* waiter = &path.back();
  for (const std::string& held : path) {
    cycle += fmt::format("{}{} waits for {}", cycle.empty() ? "" : ", ", *waiter,
                         path.size() == 1 ? "itself" : held);
    waiter = &held;
  }
  const QueueCore* const from = Activity::current_queue();
  return fmt::format(
      "{}{} from the {} \"{}\" would deadlock: {}. Use {} or co_await.", awaited.call,
      awaited.queue != nullptr ? fmt::format(" onto \"{}\"", awaited.queue->name()) : "",
      from != nullptr ? "queue" : "thread", from != nullptr ? from->name() : thread_name(), cycle,
      awaited.queue != nullptr ? "async()" : "notify()");
}

}  // namespace

constinit thread_local ThreadState this_thread;

Wait::Wait(const Awaited& awaited, const Signal& done) : awaited_(awaited), done_(done) {
  const std::lock_guard lock{graph_mutex()};
  next_ = std::exchange(waits, this);
  // Nobody can be waiting for a thread that holds nothing.
  if (awaited_.still_running || awaited_.timed || (held_.top == nullptr && held_.pinned == nullptr))
    return;
  ++searches;
  if (std::vector<std::string> path; leads_to(*this, path)) {
    waits = next_;
    throw DeadlockError(cycle_message(awaited_, path));
  }
}

Wait::~Wait() {
  const std::lock_guard lock{graph_mutex()};
  Wait** link = &waits;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

void Wait::begin_blocking() noexcept {
  const std::lock_guard lock{graph_mutex()};
  awaited_.still_running = false;
}

bool Wait::holds_up(const std::function<bool(const Waiter&)>& pick) const {
  const std::lock_guard lock{graph_mutex()};
  ++searches;
  std::vector<std::string> path;
  for (Wait* other = waits; other != nullptr; other = other->next_) {
    if (other->thread_ == thread_ || other->done_.is_set()) continue;
    const Waiter waiter{other->thread_, other->held_.top != nullptr, other->exceptions_};
    if (pick(waiter) && other->leads_to(*this, path)) return true;
  }
  return false;
}

bool Wait::is_waiting(const ThreadState& thread) {
  const std::lock_guard lock{graph_mutex()};
  const Wait* wait = waits;
  while (wait != nullptr && wait->thread_ != &thread) wait = wait->next_;
  return wait != nullptr;
}

std::string Wait::held_by(const Wait& other) const {
  const auto needed = [&](const QueueCore* queue) {
    if (queue == nullptr) return false;
    if (queue == awaited_.queue) return queue->is_held_up(awaited_.barrier);
    return has_job_on(*queue);
  };
  const auto label = [](const QueueCore& queue) {
    return queue.name().empty() ? "an unnamed queue" : std::string{queue.name()};
  };

  const bool own_thread = other.thread_ == thread_;
  if (own_thread && awaited_.others_only) return {};
  bool runs_work = false;
  for (const Activity* level = other.held_.top; level != nullptr; level = level->below) {
    runs_work = runs_work || (level->work != nullptr && level->work == awaited_.work);
    if (level->queue != nullptr && (runs_work || needed(level->queue))) return label(*level->queue);
  }
  if (runs_work) return "a parallel loop";
  // A thread that waits for a tracker serves its own idle queues, so those cannot hold it up.
  if (own_thread || (awaited_.scope != nullptr && awaited_.scope == other.awaited_.tracker))
    return {};
  for (const PinnedCore* queue = other.held_.pinned; queue != nullptr; queue = queue->sibling()) {
    // A thread that still runs may be serving this queue, so its jobs cannot be read. One that
    // waits for a job there is about to serve it.
    if (other.awaited_.still_running ? queue == awaited_.queue
                                     : needed(queue) && !other.has_job_on(*queue)) {
      return label(*queue);
    }
  }
  return {};
}

bool Wait::has_job_on(const QueueCore& queue) const {
  return awaited_.tracker != nullptr && awaited_.tracker->may_use(queue) &&
         queue.keeps_waiting(*awaited_.tracker);
}

bool Wait::leads_to(const Wait& start, std::vector<std::string>& path) {
  visited_ = searches;
  for (Wait* other = waits; other != nullptr; other = other->next_) {
    if ((other != &start && other->visited_ == searches) || other->done_.is_set()) continue;
    if (other->awaited_.timed) continue;
    std::string held = held_by(*other);
    if (held.empty()) continue;
    path.push_back(std::move(held));
    if (other == &start || other->leads_to(start, path)) return true;
    path.pop_back();
  }
  return false;
}

bool block_until(Signal& done, Needs needs, TimePoint deadline) noexcept {
  Pool::share_next();
  for (Activity* level = this_thread.top; level != nullptr; level = level->below) {
    level->before_blocking();
  }
  const TimePoint spin_end = std::min(deadline, Clock::now() + spin_limit);
  if (spin_until(spin_end, [&] { return done.is_set(); })) return true;

  std::optional<Pool::Blocked> blocked;
  std::array<std::optional<Pool::Need>, 4> needed;
  for (const Priority priority :
       {Priority::high, Priority::normal, Priority::background, Priority::blocking}) {
    if ((needs.queue_bits & QueueCore::pool_bit(priority)) == 0) continue;
    needed.at(static_cast<std::size_t>(priority)).emplace(Pool::of(priority), needs.runnable);
  }
  if (Pool* const pool = Pool::current()) blocked.emplace(*pool);
  return done.wait_until(deadline);
}

}  // namespace mainspring::detail
