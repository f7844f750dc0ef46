#pragma once

#include <atomic>

#include "dispatch/ordered_core.hpp"
#include "dispatch/registry.hpp"
#include "mainspring/dispatch/pinned_queue.hpp"

namespace mainspring::detail {

/// A serial queue that one thread serves from its own loop.
class PinnedCore final : public OrderedCore {
 public:
  /// The steps of shutdown, in order.
  enum class Stage : std::uint8_t {
    open,
    closed,  ///< It refuses `async`.
    sealed,  ///< It also refuses `sync` from other threads: nobody serves it in a loop any more.
    dead,    ///< It refuses everything.
  };

  explicit PinnedCore(std::string name) : OrderedCore(std::move(name), std::nullopt) {}

  /// The core of a queue that a `PinnedQueue` made.
  static PinnedCore& of(const Queue& queue) noexcept {
    return static_cast<PinnedCore&>(*QueueAccess::core(queue));
  }

  bool push(JobRef job, Entry entry, Tracker* tracker) override;
  void sync(FunctionRef<> fn, Entry entry) override;
  void abandon(Activity& level) noexcept override;
  [[nodiscard]] bool is_current() const noexcept override { return is_pinned_to(this_thread); }
  [[nodiscard]] bool is_pinned_to(const ThreadState& thread) const noexcept {
    return thread_ == &thread;
  }

  void pin(const std::shared_ptr<Wakeup>& wakeup);
  void unpin();
  [[nodiscard]] const PinnedCore* sibling() const noexcept { return sibling_; }

  void advance_to(Stage stage) noexcept;
  /// Whether some thread has it, and may still serve it.
  [[nodiscard]] bool is_served() const noexcept;

  /// How many jobs it has ever accepted. That names a position in its stream. Any thread.
  [[nodiscard]] std::uint64_t position() const noexcept {
    return accepted_.load(std::memory_order_acquire);  // Pairs with the release in add().
  }

  /// About how many jobs have not finished. Any thread.
  [[nodiscard]] std::uint64_t backlog() const noexcept {
    const std::uint64_t done = finished_;
    return position() - done;
  }

  [[nodiscard]] bool has_run(std::uint64_t position) const noexcept {
    return finished_ >= position;
  }

  /// Throws `UsageError` on another thread, or inside one of its tasks.
  void require_own_thread(const char* call) const;

  // The rest is for its own thread.

  /// Runs the jobs before `position`, or until the deadline. Returns whether any jobs remain.
  bool serve_to(std::uint64_t position, TimePoint deadline = never);
  /// Runs the jobs before `position`, then `fn` as if it were the next.
  void run_at(std::uint64_t position, FunctionRef<> fn);
  /// Destroys the jobs that have not run.
  void drop_all() noexcept;

  /// Serves each idle queue of the calling thread that has a job of `tracker`. Returns whether
  /// there was one.
  static bool serve_for(const Tracker& tracker);
  /// Serves each idle queue of the calling thread.
  static void serve_all();
  [[nodiscard]] static bool has_idle_backlog() noexcept;

  Enrolment<PinnedCore> enrolment;

 private:
  bool add(JobRef job, Tracker* tracker, Stage refused_from);
  bool refill() noexcept;

  // Written under `lock_`.
  std::atomic<Stage> stage_{Stage::open};
  std::atomic<std::uint64_t> accepted_{0};
  std::shared_ptr<Wakeup> wakeup_;

  alignas(cache_line) std::atomic<const ThreadState*> thread_{nullptr};
  PinnedCore* sibling_ = nullptr;
  alignas(cache_line) std::atomic<std::uint64_t> finished_{0};
};

}  // namespace mainspring::detail
