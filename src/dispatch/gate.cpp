#include "mainspring/dispatch/detail/gate.hpp"

#include <utility>
#include <vector>

#include "dispatch/pinned_core.hpp"
#include "dispatch/scope_state.hpp"

namespace mainspring::detail {

bool Gate::Awaiter::start() {
  if (scope()->blocked != nullptr && PinnedCore::of(opener_).is_pinned_to(*scope()->blocked)) {
    throw DeadlockError(
        "block_on() would deadlock: its task waits for a frame or the clipboard, and it blocks the "
        "thread that runs the frames. Use spawn().");
  }
  prepare(1);
  {
    const std::lock_guard lock{gate_.mutex_};
    if (gate_.openings_ > openings_) return take_up_lineage(), false;
    if (gate_.shut_) throw Cancelled{};
    link_ = std::exchange(gate_.end_, &next_);
    *link_ = this;
  }
  on_stop_.emplace(scope()->stop_source.get_token(), OnStop{this});
  return suspend();
}

void Gate::Awaiter::OnStop::operator()() const noexcept {
  std::unique_lock lock{awaiter->gate_.mutex_};
  if (awaiter->link_ == nullptr) return;
  awaiter->gate_.unlink(*awaiter);
  lock.unlock();
  awaiter->cancel();
}

void Gate::unlink(Awaiter& awaiter) noexcept {
  *awaiter.link_ = awaiter.next_;
  (awaiter.next_ != nullptr ? awaiter.next_->link_ : end_) = awaiter.link_;
  awaiter.link_ = nullptr;
}

Gate::Awaiter* Gate::take_first() noexcept {
  const std::lock_guard lock{mutex_};
  Awaiter* const awaiter = first_;
  if (awaiter == nullptr || (!shut_ && awaiter->openings_ >= openings_)) return nullptr;
  unlink(*awaiter);
  return awaiter;
}

void Gate::open() noexcept {
  ++openings_;
  while (Awaiter* const awaiter = take_first()) awaiter->release(false);
}

void Gate::open_for_workers() noexcept {
  std::vector<Awaiter*> found;
  std::unique_lock lock{mutex_};
  for (Awaiter* awaiter = first_; awaiter != nullptr; awaiter = awaiter->next_) {
    if (awaiter->is_off_frame_thread()) found.push_back(awaiter);
  }
  for (Awaiter* const awaiter : found) unlink(*awaiter);
  lock.unlock();
  for (Awaiter* const awaiter : found) awaiter->release(false);
}

void Gate::shut() noexcept {
  {
    const std::lock_guard lock{mutex_};
    shut_ = true;
  }
  while (Awaiter* const awaiter = take_first()) awaiter->cancel();
}

}  // namespace mainspring::detail
