#include <condition_variable>

#include "queues/counted_group.hpp"
#include "queues/strand.hpp"

namespace {

/// The pool that everyone has written: a deque, a mutex and a condition variable.
class PlainPool {
 public:
  using Serial = Strand<PlainPool>;
  using Pinned = Serial;
  using Group = CountedGroup<PlainPool>;

  PlainPool() {
    for (unsigned i = 0; i < std::thread::hardware_concurrency(); ++i) {
      std::thread{[this] { serve(); }}.detach();
    }
  }

  void spawn(auto fn) {
    {
      const std::lock_guard lock{mutex_};
      tasks_.emplace_back(std::move(fn));
    }
    filled_.notify_one();
  }
  void parallel_for(std::size_t count, auto fn) { split_among_cores(*this, count, fn); }

 private:
  [[noreturn]] void serve() {
    for (;;) {
      std::unique_lock lock{mutex_};
      filled_.wait(lock, [this] { return !tasks_.empty(); });
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<std::function<void()>> tasks_;
};

}  // namespace

Figures run_mutex(const std::string& name) { return run_workload<PlainPool>(name); }
