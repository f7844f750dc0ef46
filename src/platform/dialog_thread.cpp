#include "platform/dialog_thread.hpp"

#include <utility>

#include "core/threads.hpp"
#include "dispatch/exit.hpp"

namespace mainspring::detail {

DialogThread::DialogThread(PinnedQueue& queue, std::shared_ptr<Wakeup> home)
    : queue_(queue), home_(std::move(home)) {
  queue_.unpin();
  try {
    thread_ = start_thread("dialogs", [this] { serve(); });
  } catch (...) {
    queue_.pin(home_);
    throw;
  }
}

DialogThread::~DialogThread() {
  stopping_ = true;
  wakeup_->notify();
  thread_.join();
  queue_.pin(home_);
}

void DialogThread::serve() {
  const DrainsOnExit drains_on_exit;
  queue_.pin(wakeup_);
  while (!stopping_) {
    if (!queue_.serve()) wakeup_->wait_until();
  }
  queue_.unpin();
}

}  // namespace mainspring::detail
