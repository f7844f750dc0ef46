#include "mainspring/dispatch/pinned_queue.hpp"

#include "dispatch/exit.hpp"
#include "dispatch/pinned_core.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring {

using detail::PinnedCore;

PinnedQueue::PinnedQueue(std::string name, const std::shared_ptr<Wakeup>& wakeup)
    : queue_(detail::QueueAccess::handle(std::make_shared<PinnedCore>(std::move(name)))) {
  pin(wakeup);
  core().enrolment.begin(std::static_pointer_cast<PinnedCore>(core().shared_from_this()));
}

PinnedQueue::~PinnedQueue() {
  if (detail::is_forked_child && !core().is_current()) return;
  core().advance_to(PinnedCore::Stage::dead);
  try {
    if (!core().is_current()) pin(std::make_shared<Wakeup>());
    unpin();
  } catch (const UsageError& error) {
    log::library(log::Level::critical, "A PinnedQueue cannot be destroyed here. {}", error.what());
    std::terminate();
  }
  if (!detail::is_forked_child) core().drop_all();  // There the tasks are the parent's.
}

bool PinnedQueue::serve(Duration budget) {
  return core().serve_to(core().position(), deadline_after(Clock::now(), budget));
}

std::uint64_t PinnedQueue::position() const noexcept { return core().position(); }

bool PinnedQueue::has_run(std::uint64_t position) const noexcept {
  return core().has_run(position);
}

std::uint64_t PinnedQueue::backlog() const noexcept { return core().backlog(); }

bool PinnedQueue::serve_to(std::uint64_t position, TimePoint deadline) {
  return core().serve_to(position, deadline);
}

void PinnedQueue::run_at(std::uint64_t position, detail::FunctionRef<> fn) {
  core().run_at(position, fn);
}

bool PinnedQueue::is_serving() const noexcept { return detail::Activity::inside(core()); }

void PinnedQueue::unpin() { core().unpin(); }

void PinnedQueue::pin(const std::shared_ptr<Wakeup>& wakeup) { core().pin(wakeup); }

void PinnedQueue::close() noexcept { core().advance_to(PinnedCore::Stage::closed); }

void PinnedQueue::seal() noexcept { core().advance_to(PinnedCore::Stage::sealed); }

void PinnedQueue::discard() {
  core().require_own_thread("discard()");
  core().drop_all();
}

PinnedCore& PinnedQueue::core() const noexcept { return PinnedCore::of(queue_); }

}  // namespace mainspring
