// Random programs of queue operations, checked against a model: each queue is a number, which an
// exclusive task changes and any task reads. Running the program in its own order gives what each
// task must see.

#include <random>

#include "support/served_queue.hpp"

namespace {

class RandomProgram {
 public:
  RandomProgram(unsigned seed, const ms::Queue& pinned) : random_(seed) {
    for (const auto priority : {ms::Priority::normal, ms::Priority::high, ms::Priority::blocking}) {
      cells_.push_back({ms::Queue::serial("serial", priority), true});
      cells_.push_back({ms::Queue::concurrent("concurrent", priority), false});
    }
    cells_.push_back({pinned, true});
  }

  void run(int operations) {
    for (int i = 0; i < operations; ++i) operate(cells_[random_() % cells_.size()]);
    group_.wait();
    scope_.wait();
    for (Cell& cell : cells_) {
      EXPECT_EQ(cell.queue.barrier_sync([&] { return cell.actual; }), cell.modelled);
    }
    side_work_.wait();
    EXPECT_TRUE(eventually([&] { return ran_ == promised_; })) << ran_ << " of " << promised_;
  }

 private:
  struct Cell {
    ms::Queue queue;
    bool serial;
    std::uint64_t modelled = 0;
    std::uint64_t actual = 0;  // Plain, so that ThreadSanitizer checks the queue's exclusion.
  };

  std::function<void()> task(Cell& cell, bool exclusive) {
    const std::uint64_t expected = cell.modelled;
    if (exclusive) cell.modelled = cell.modelled * 31 + random_();
    const auto extra = random_() % 12;
    promised_ += extra < 4 ? 2 : 1;
    return [this, &cell, expected, exclusive, extra, after = cell.modelled,
            &other = cells_[random_() % cells_.size()]] {
      EXPECT_EQ(cell.actual, expected);
      EXPECT_TRUE(cell.queue.is_current());
      if (exclusive) cell.actual = after;
      do_extra(extra, other.queue);
      ++ran_;
    };
  }

  void do_extra(std::uint_fast32_t which, const ms::Queue& other) {
    const auto count = [this] { ++ran_; };
    if (which == 0) side_work_.async(other, count);
    if (which == 1) other.after(20us, count);
    if (which == 2) ms::parallel_for(9, [&](std::size_t index) { ran_ += index == 5 ? 1 : 0; });
    if (which == 3) {
      const ms::Group inner;
      inner.async(ms::global_queue(), count);
      inner.wait();
    }
  }

  void operate(Cell& cell) {
    const ms::Queue& queue = cell.queue;
    switch (random_() % 16) {
      case 0:
        return queue.sync(task(cell, cell.serial));
      case 1:
        return queue.barrier_sync(task(cell, true));
      case 2:
      case 3:
        queue.barrier_async(task(cell, true));
        return;
      case 4:
        scope_.spawn(queue, [work = task(cell, cell.serial)]() -> ms::Task<> {
          work();
          co_await ms::global_queue();
        });
        return;
      case 5:
        scope_.async(queue, task(cell, cell.serial));
        return;
      case 6:
        ++promised_;
        return group_.notify(queue, [this] { ++ran_; });
      case 7:
      case 8:
        group_.async(queue, task(cell, cell.serial));
        return;
      default:
        queue.async(task(cell, cell.serial));
    }
  }

  std::mt19937 random_;
  std::vector<Cell> cells_;
  int promised_ = 0;
  std::atomic<int> ran_ = 0;
  ms::Group group_;
  ms::Group side_work_;
  ms::Scope scope_;
};

TEST(Model, RandomProgramsAgreeWithIt) {
  const ServedQueue pinned{"pinned"};
  std::vector<std::jthread> producers;
  for (unsigned producer = 0; producer < 3; ++producer) {
    producers.emplace_back([&, producer] {
      for (unsigned seed = producer; seed < 45; seed += 3) {
        SCOPED_TRACE(seed);
        RandomProgram{seed, pinned.queue()}.run(600);
      }
    });
  }
}

}  // namespace
