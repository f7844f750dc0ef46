#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "queues/workloads.hpp"

/// A serial queue for a pool that has none, as its users would write it: a list under a mutex, and
/// one pool task that drains it in batches. The peer has `spawn(fn)`.
template <class Peer>
class Strand {
 public:
  explicit Strand(Peer& peer) : peer_(peer) {}

  void async(auto fn) {
    std::unique_lock lock{state_->mutex};
    state_->tasks.emplace_back(std::move(fn));
    if (std::exchange(state_->draining, true)) return;
    lock.unlock();
    peer_.spawn([state = state_] { state->drain(); });
  }
  void sync(auto fn) { post_and_wait(*this, fn); }

 private:
  struct State {
    void drain() {
      for (;; batch.clear()) {
        {
          const std::lock_guard lock{mutex};
          draining = !tasks.empty();
          if (!draining) return;
          batch.swap(tasks);
        }
        for (const auto& task : batch) task();
      }
    }
    std::mutex mutex;
    std::vector<std::function<void()>> tasks, batch;
    bool draining = false;
  };

  Peer& peer_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
};
