#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "dispatch/chains.hpp"
#include "dispatch/followed_job.hpp"
#include "dispatch/queue_core.hpp"
#include "dispatch/registry.hpp"

namespace mainspring::detail {

struct Awaited;

/// Keeps the account of a run that is recorded or replayed, or both. A recording notes what the
/// frame thread starts, and what runs there. A replay checks the first, and holds the second back
/// until its place has come. docs/architecture.md has the outline.
///
/// There is one, because any thread may post. Calls are for the frame thread, unless they say not.
class Ledger {
 public:
  struct Parts {
    WorkTap taps;
    QueueCore* frame_queue = nullptr;
    std::function<void(const std::exception_ptr&)> fail;
    /// A replay calls it again and again while it waits for work. False gives up.
    std::function<bool()> keep_waiting;
  };
  /// Does what a note of the kind `layers`, `destroy` or `frame_start` says. Returns false if it
  /// cannot yet.
  using Chores = std::function<bool(const Note&)>;
  /// How the run ended, as the last note has it.
  struct End {
    int exit_code = 0;
    std::optional<std::string> error{};
    /// The roots of the work that was still under way, unless there are too many.
    std::optional<std::vector<std::uint64_t>> unfinished{};
    Duration after{};  ///< Since the last frame.

    static void fields(auto& self, auto&& visit) {
      visit("exit_code", self.exit_code), visit("error", self.error);
      visit("unfinished", self.unfinished), visit("after_ns", self.after);
    }
  };
  static constexpr std::size_t most_listed_roots = 40'000;

  // For any thread.
  [[nodiscard]] static bool is_on() noexcept { return on_.load(std::memory_order_acquire); }
  [[nodiscard]] static bool is_replaying() noexcept { return replaying_; }
  [[nodiscard]] static Ledger& instance();
  [[nodiscard]] bool is_frame_queue(const QueueCore& queue) const noexcept {
    return &queue == frame_queue_;
  }
  /// The recorded run's number of workers, or 0 if this is no replay.
  [[nodiscard]] static unsigned recorded_workers() noexcept { return workers_; }

  /// Throws `UsageError` if another run is being followed.
  void begin(Parts parts);
  /// Notes and checks stop, and what was held back goes to the frame queue.
  void end() noexcept;

  // Starting work, from any thread. `type` tells apart what a thread with no lineage starts.

  /// Gives new work its lineage, or none if it is the library's own.
  [[nodiscard]] std::optional<Lineage> start(Work what, const QueueCore& queue,
                                             std::string_view type);
  /// The same for what the caller waits for. That is not noted, and moves no other ids.
  [[nodiscard]] std::optional<Lineage> start_awaited(std::string_view type);
  bool submit(QueueCore& queue, JobRef job, Entry entry, Tracker* tracker, Work what);
  void sync(QueueCore& queue, FunctionRef<> fn, Entry entry);
  /// Keeps a job for the frame thread until its place. Returns false if this is no replay.
  bool hold(FollowedJob& job, Tracker* tracker);
  /// Posts to the frame queue.
  void post(std::function<void()> task);
  void withdraw(std::uint64_t id) noexcept;
  /// Calls `mark_stopped` at the right moment.
  void stop_scope(ScopeState& scope, FunctionRef<> mark_stopped) noexcept;
  void value(std::string_view name, FunctionRef<Value&> make, FunctionRef<const Value&> load);
  /// Returns whether the quit counts now. A replay ends only where the recorded run did.
  [[nodiscard]] bool quit(int exit_code) noexcept;
  /// Returns whether it keeps the error until the recorded run's end.
  [[nodiscard]] bool defer(const std::exception_ptr& error) noexcept;

  void write(const Note& note) noexcept;
  /// Writes a note, and in a replay demands that it is the next one. Returns the recording's.
  std::optional<Note> check(const Note& note) noexcept;
  /// For a note that timing can add or take away: the recording's, if it is next.
  [[nodiscard]] std::optional<Note> take_if(NoteKind kind) noexcept;
  void checksum(std::uint64_t sum) noexcept;

  /// In a replay, runs the work that is next, and waits for it if it is late. `waiting` says that
  /// this is inside a wait of the program's.
  void play(const Chores& chores = {}, const Awaited* waiting = nullptr, std::uint64_t until = 0);
  /// Waits until `ready`, for as long as work of that origin may take. Returns whether it was.
  bool await(const Origin& origin, const std::function<bool()>& ready,
             const Awaited* waiting = nullptr);

  /// The recorded run had no more work of `tracker` for the frame thread. A `sync` that is held for
  /// it is cancelled if the scope has stopped, and anything else is a divergence.
  void expect_no_more(const Tracker& tracker) noexcept;
  /// For each round of a wait that began at `since`, and had ended in the recorded run.
  void expect_end_of_wait(const Tracker& tracker, TimePoint since) noexcept;

  // The course of a frame, in order.
  void before_frame(const Chores& chores);
  void take_input() noexcept;
  void end_frame() noexcept;

  /// After the last frame: plays the rest of a replay, and gives the recorded end if it got there.
  [[nodiscard]] std::optional<End> play_to_end(const Chores& chores, bool has_failed);
  [[nodiscard]] std::vector<std::uint64_t> unfinished_roots() { return course_.chains.roots(); }

 private:
  struct Held {
    FollowedJob job;
    Tracker* tracker;
    std::uint64_t arrival;
  };
  using HeldJobs = std::unordered_multimap<std::uint64_t, Held>;
  struct Stranger {
    std::uint64_t turns = 0;
    unsigned thread = 0;
  };

  [[nodiscard]] Lineage of_stranger(std::string_view type, bool must_match);
  [[nodiscard]] WorkTap taps();
  [[nodiscard]] static std::optional<Note> find_value(Script& script, const Note& wanted,
                                                      const Lineage& asker);
  /// Whether timing, or a build with fewer checks, can add such a note or take it away.
  [[nodiscard]] static bool is_optional(NoteKind kind) noexcept {
    return kind == NoteKind::wait || kind == NoteKind::stop || kind == NoteKind::cancel ||
           kind == NoteKind::checksum;
  }
  [[nodiscard]] const Note* peek() noexcept;
  void diverge(std::string_view reason) noexcept;
  void stop_replaying() noexcept;
  [[nodiscard]] bool run_held(const Note& wanted, const Awaited* waiting);
  [[nodiscard]] HeldJobs::node_type extract(HeldJobs::iterator place) noexcept;
  void release(const std::function<bool(const Held&)>& pick) noexcept;
  [[nodiscard]] bool can_still_come(std::uint64_t root, Duration& age);
  [[nodiscard]] std::set<std::uint64_t> roots_blocked_in_sync();
  void catch_up(ScopeState& scope, const Note& stop);
  void refuse_unknown_work(const End& end);
  void pass_time();
  [[nodiscard]] bool is_quiet();
  void serve_own_queues();
  void await_crash();
  void log_warning() noexcept;
  [[nodiscard]] static std::string describe(const Note& note);

  static inline constinit std::atomic<bool> on_{false};
  static inline constinit std::atomic<bool> replaying_{false};
  static inline constinit std::atomic<unsigned> workers_{0};
  std::atomic<QueueCore*> frame_queue_{nullptr};
  std::atomic<bool> owes_warning_{false};  // A post may come from a log's sink, so it cannot log.
  Signal arrived_;

  // The frame thread's. Other threads read `parts_` under the lock.
  Parts parts_;
  struct Course {
    std::uint64_t frame = 0;
    std::uint64_t starts = 0;
    std::uint64_t awaited = 0;  // In this frame.
    bool owes_frame_start = false;
    bool has_quit = false;
    bool ran_out = false;  // The file has no end.
    bool lacked_checksum = false;
    WorkerWatch workers;
    Chains chains;
    Duration time{};  // Of the recorded run.
    Duration stranger_heard{};
    TimePoint time_passed = Clock::now();
  } course_;

  SpinLock lock_;  // Guards the four below.
  HeldJobs held_;
  std::uint64_t arrivals_ = 0;
  std::unordered_map<std::uint64_t, Stranger> strangers_;
  std::exception_ptr deferred_;
};

}  // namespace mainspring::detail
