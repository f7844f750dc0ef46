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

void PinnedQueue::unpin() { core().unpin(); }

void PinnedQueue::pin(const std::shared_ptr<Wakeup>& wakeup) { core().pin(wakeup); }

void PinnedQueue::close() noexcept { core().advance_to(PinnedCore::Stage::closed); }

PinnedCore& PinnedQueue::core() const noexcept { return PinnedCore::of(queue_); }

}  // namespace mainspring
