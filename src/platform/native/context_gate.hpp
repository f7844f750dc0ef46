#pragma once

#include <condition_variable>
#include <mutex>

#include "core/threads.hpp"
#include "mainspring/core/time.hpp"

namespace mainspring::detail {

/// Keeps thread 0 from changing a context while another thread draws with it, which crashes on
/// macOS. The drawing thread may itself be waiting for thread 0, so thread 0 gives up in time.
class ContextGate {
 public:
  /// It waits only while thread 0 is in `try_change`. A second call does nothing.
  void begin_drawing() {
    std::unique_lock lock{mutex_};
    if (drawer_ == thread_number()) return;
    changed_.wait(lock, [this] { return !changing_; });
    drawer_ = thread_number();
  }

  void end_drawing() {
    const std::lock_guard lock{mutex_};
    drawer_ = 0;
    changed_.notify_all();
  }

  /// Calls `change` when no other thread draws. Returns false if that was not so within `patience`.
  template <class Change>
  bool try_change(Duration patience, Change change) {
    std::unique_lock lock{mutex_};
    changing_ = true;
    const bool free = changed_.wait_for(
        lock, patience, [this] { return drawer_ == 0 || drawer_ == thread_number(); });
    lock.unlock();
    if (free) change();
    lock.lock();
    changing_ = false;
    changed_.notify_all();
    return free;
  }

 private:
  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  unsigned drawer_ = 0;
  bool changing_ = false;
};

}  // namespace mainspring::detail
