#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "mainspring/platform/platform.hpp"

namespace mainspring::detail {

/// The callbacks that wait for a `ClipboardRead`. Any thread.
class ClipboardRequests {
 public:
  using Answer = std::function<void(const ClipboardText&)>;

  int add(Answer answer) {
    const std::lock_guard lock{mutex_};
    if (!closed_) waiting_.emplace(last_ + 1, std::move(answer));
    return ++last_;
  }

  void answer(const ClipboardRead& read) {
    std::unique_lock lock{mutex_};
    const auto found = waiting_.extract(read.request);
    lock.unlock();
    if (!found || !found.mapped()) return;
    const std::string text{read.text};
    found.mapped()(read.failed ? ClipboardText{.error = text} : ClipboardText{.text = text});
  }

  /// Drops those that wait, and all later ones.
  void close() {
    std::map<int, Answer> dropped;
    const std::lock_guard lock{mutex_};
    closed_ = true;
    dropped.swap(waiting_);
  }

 private:
  std::mutex mutex_;  // Guards the rest.
  std::map<int, Answer> waiting_;
  int last_ = 0;
  bool closed_ = false;
};

}  // namespace mainspring::detail
