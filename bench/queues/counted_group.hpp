#pragma once

#include <atomic>
#include <semaphore>
#include <thread>

/// A group for a pool that has none. The peer has `spawn(fn)`.
template <class Peer>
class CountedGroup {
 public:
  explicit CountedGroup(Peer& peer) : peer_(peer) {}

  void async(auto fn) {
    ++pending_;
    peer_.spawn([this, fn] {
      fn();
      if (--pending_ == 0) done_.release();
    });
  }
  void wait() {
    if (--pending_ > 0) done_.acquire();
  }

 private:
  Peer& peer_;
  std::atomic<int> pending_ = 1;
  std::binary_semaphore done_{0};
};

/// A parallel loop for such a pool: one share for each core, and the first for the caller.
template <class Peer>
void split_among_cores(Peer& peer, std::size_t count, auto fn) {
  static const std::size_t shares = std::thread::hardware_concurrency();
  const auto run_share = [&](std::size_t share) {
    for (std::size_t i = count * share / shares; i < count * (share + 1) / shares; ++i) fn(i);
  };
  CountedGroup group{peer};
  for (std::size_t share = 1; share < shares; ++share)
    group.async([&, share] { run_share(share); });
  run_share(0);
  group.wait();
}
