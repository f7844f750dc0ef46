#include "dispatch/queue_core.hpp"

#include <fmt/format.h>

#include "dispatch/wait.hpp"

namespace mainspring::detail {
namespace {

std::uint64_t next_queue_bit() {
  constexpr unsigned pool_bits = 4;
  static std::atomic<unsigned> turn{0};
  return std::uint64_t{1} << (pool_bits + turn++ % (64 - pool_bits));
}

}  // namespace

QueueCore::QueueCore(std::string name, std::optional<Priority> priority)
    : name_(std::move(name)), bits_(next_queue_bit() | (priority ? pool_bit(*priority) : 0)) {}

bool QueueCore::sync_through(FunctionRef<> fn, FunctionRef<JobRef, bool&> post,
                             std::uint64_t barrier, const Tracker* scope) {
  struct Call {
    FunctionRef<> fn;
    std::exception_ptr error{};
    bool ran = false;
    Signal done{};
  } call{fn};
  // The caller is released when the closure ends, whether a queue ran it or dropped it.
  using Release = decltype([](Call* ended) { ended->done.set(); });
  auto closure = [call = std::unique_ptr<Call, Release>{&call}] {
    const Activity activity{nullptr, call.get()};
    call->ran = true;
    try {
      call->fn();
    } catch (...) {
      call->error = std::current_exception();
    }
  };
  {
    const Wait wait{
        {.call = "sync()", .queue = this, .work = &call, .scope = scope, .barrier = barrier},
        call.done};
    bool accepted = false;
    post(JobRef{&job_type<decltype(closure)>, &closure}, accepted);
    if (!accepted) return false;
    block_until(call.done, {bits_, runnable()});
  }
  if (!call.ran) throw_closed();
  if (call.error) std::rethrow_exception(call.error);
  return true;
}

void QueueCore::throw_closed() const {
  throw QueueClosed(fmt::format(
      "sync() onto \"{}\" came too late: that queue has shut down. Use async(), which returns "
      "false then, or end this work sooner.",
      name_));
}

void QueueCore::throw_nested_sync() const {
  std::string cycle;
  for (const Activity* level = this_thread.top; level->queue != this; level = level->below) {
    if (level->queue == nullptr) continue;
    cycle.insert(0, fmt::format("{0}, {0} waits for ", level->queue->name()));
  }
  throw DeadlockError(fmt::format(
      "sync() onto \"{0}\" from the queue \"{1}\" would deadlock: {0} waits for {2}{3}. Call the "
      "function directly, or use async() or co_await.",
      name_, Activity::current_queue()->name(), cycle, cycle.empty() ? "itself" : name_));
}

}  // namespace mainspring::detail
