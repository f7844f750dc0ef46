#include <taskflow/taskflow.hpp>
// After the header that it builds on.
#include <taskflow/algorithm/for_each.hpp>

#include "queues/strand.hpp"

namespace {

struct Taskflow {
  using Serial = Strand<Taskflow>;
  using Pinned = Serial;

  struct Group {
    explicit Group(Taskflow& peer) : executor(peer.executor) {}
    void async(auto fn) const { executor.silent_async(fn); }
    void wait() const { executor.wait_for_all(); }
    tf::Executor& executor;
  };

  void spawn(auto fn) { executor.silent_async(fn); }

  void parallel_for(std::size_t count, auto fn) {
    tf::Taskflow flow;
    flow.for_each_index(std::size_t{0}, count, std::size_t{1}, fn);
    executor.run(flow).wait();
  }

  tf::Executor executor;
};

}  // namespace

Figures run_taskflow(const std::string& name) { return run_workload<Taskflow>(name); }
