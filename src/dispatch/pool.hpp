#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "dispatch/stall_watch.hpp"
#include "mainspring/core/detail/sync.hpp"
#include "mainspring/dispatch/queue.hpp"

namespace mainspring::detail {

/// Something that wants a worker: a queue with jobs, or a share of a parallel loop.
class Runnable {
 public:
  virtual void run() noexcept = 0;

 protected:
  ~Runnable() = default;

 private:
  friend class Pool;
  Runnable* next_ = nullptr;
  bool from_outside_ = false;
};

/// The threads of one priority. They start when they are first needed, and sleep without a
/// timeout. Each has a list of its own and takes from the others', so no line is hot for all.
class Pool {
 public:
  static constexpr unsigned most_workers = 256;

  static Pool& of(Priority priority);

  /// The pool of the calling thread, if it is a worker.
  [[nodiscard]] static Pool* current() noexcept;

  [[nodiscard]] Priority priority() const noexcept { return priority_; }
  [[nodiscard]] unsigned width() const noexcept { return width_; }

  /// Makes sure of one thread, so that what a queue accepts will run. Throws `PlatformError`.
  void start();

  /// Returns the list that it joined, for `withdraw`.
  unsigned submit(Runnable& runnable) noexcept;
  /// Takes it back, unless a worker has it already.
  bool withdraw(Runnable& runnable, unsigned list) noexcept;

  /// Like `submit`, but after a hop a worker keeps it to run next, and wakes nobody. A worker that
  /// goes on to other work instead first calls `share_next`.
  void submit_for(Entry entry, Runnable& runnable) noexcept;
  static void share_next() noexcept;

  /// Whether a runnable whose slice is over should give up its worker.
  [[nodiscard]] bool is_wanted() const noexcept {
    return has_work() || awake_ > width_ || should_stand_back();
  }

  /// Whether work waits, and every worker is taken.
  [[nodiscard]] bool is_saturated() const noexcept { return awake_ >= width_ && has_work(); }
  /// Lets a spare thread take the place of `worker`, if that is in the program's code.
  void replace(WorkerPulse& worker) noexcept;
  /// Does so for every worker of every saturated pool.
  static void replace_busy_workers() noexcept;

  /// Marks a worker as blocked for its lifetime, so that a spare thread takes its place.
  class Blocked {
   public:
    explicit Blocked(Pool& pool) noexcept;
    Blocked(const Blocked&) = delete;
    Blocked& operator=(const Blocked&) = delete;
    ~Blocked();

   private:
    Pool& pool_;
  };

  /// Says that some thread waits for `runnable`, or for anything of this pool if that is null.
  /// Spare threads are limited, unless all are blocked and what is needed stands in the list.
  class Need {
   public:
    Need(Pool& pool, const Runnable* runnable) noexcept;
    Need(const Need&) = delete;
    Need& operator=(const Need&) = delete;
    ~Need();

   private:
    friend Pool;

    Pool& pool_;
    const Runnable* runnable_;
    Need* next_;
  };

 private:
  struct Worker;
  struct alignas(cache_line) List {
    SpinLock lock;  // Guards the rest. `filled` may be read without it.
    std::atomic<bool> filled{false};
    Runnable* head = nullptr;
    Runnable* tail = nullptr;
  };

  explicit Pool(Priority priority);

  [[nodiscard]] bool has_work() const noexcept;
  [[nodiscard]] bool is_needed() noexcept;
  /// Whether this is the background pool, the others fill the cores, and nobody waits for it.
  [[nodiscard]] bool should_stand_back() const noexcept;
  void stand_back(Worker& worker) const noexcept;
  /// Ends `WorkerPulse::State::working`. Afterwards the worker counts as awake.
  void leave_work(Worker& worker) noexcept;
  Runnable* take(Worker& worker) noexcept;
  void wake_one() noexcept;
  void spawn();
  void try_spawn() noexcept;
  [[noreturn]] void work(unsigned number);
  void run_chain(Worker& worker, Runnable* first) noexcept;
  Runnable* search(Worker& worker) noexcept;

  static thread_local Worker* self_;

  const Priority priority_;
  const unsigned width_;
  const unsigned spare_;
  std::vector<List> lists_;
  std::once_flag started_;
  const std::shared_ptr<StallWatch> watch_ = std::make_shared<StallWatch>(*this);

  // These change only when a worker runs out of work or finds some.
  alignas(cache_line) std::atomic<unsigned> awake_{0};  // Neither asleep nor blocked.
  std::atomic<unsigned> searching_{0};                  // Awake, and looking for work.
  std::atomic<unsigned> stalled_{0};                    // Blocked in the program's own waits.

  alignas(cache_line) std::mutex mutex_;  // Guards the rest.
  Worker* sleepers_ = nullptr;
  unsigned threads_ = 0;
  unsigned spawned_ = 0;
  Need* needs_ = nullptr;
  std::atomic<unsigned> need_count_{0};  // It may be read without the mutex.
  bool warned_ = false;
};

}  // namespace mainspring::detail
