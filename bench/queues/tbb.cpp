#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "queues/strand.hpp"

namespace {

struct Tbb {
  using Serial = Strand<Tbb>;
  using Pinned = Serial;

  struct Group {
    explicit Group(Tbb& /*peer*/) {}
    void async(auto fn) { group.run(fn); }
    void wait() { group.wait(); }
    tbb::task_group group;
  };

  void spawn(auto fn) { arena.enqueue(fn); }

  static void parallel_for(std::size_t count, auto fn) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, count, 256}, [&](const auto& range) {
      for (std::size_t i = range.begin(); i < range.end(); ++i) fn(i);
    });
  }

  tbb::task_arena arena;
};

}  // namespace

Figures run_tbb(const std::string& name) { return run_workload<Tbb>(name); }
