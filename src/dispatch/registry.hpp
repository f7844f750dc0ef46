#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>

#include "mainspring/dispatch/queue.hpp"

// The lists of living queues and scopes, which a shutdown or an exit goes through.
namespace mainspring::detail {

class PinnedCore;

/// A place in the process's list of every `T`.
template <class T>
class Enrolment {
 public:
  Enrolment() = default;
  Enrolment(const Enrolment&) = delete;
  Enrolment& operator=(const Enrolment&) = delete;
  ~Enrolment() { end(); }

  void begin(const std::shared_ptr<T>& object);
  void end() noexcept;

 private:
  std::optional<typename std::list<std::weak_ptr<T>>::iterator> place_;
};

/// A queue on a pool.
class Flushable {
 public:
  /// Whether the jobs of this tracker, which may be null, need not be waited for.
  using Excused = std::function<bool(const Tracker*)>;
  using InTheWay = std::function<void(const Tracker*)>;

  virtual ~Flushable() = default;

  /// Makes `all_flushed()` count the jobs that are here now, until they have run. Returns whether
  /// there are any.
  virtual bool flush() = 0;
  /// Whether those jobs have run, except for excused ones. If one that is not excused stands behind
  /// one that is, it calls `in_the_way` with that one's tracker, under the queue's lock.
  [[nodiscard]] virtual bool is_flushed(const Excused& excused,
                                        const InTheWay& in_the_way) const = 0;

  /// Names a job that is running, by a number that no other job of this queue has had. 0 stands for
  /// jobs that are about to start.
  using Visit = std::function<void(std::uint64_t job)>;
  virtual void visit_work(const Visit& visit) const = 0;
  [[nodiscard]] virtual Priority priority() const noexcept = 0;

  Enrolment<Flushable> enrolment;
};

/// Tells whether the workers have work, less the tasks that stay for as long as the program does.
/// It takes a task for one of those once it has seen it run on a blocking queue for a second.
class WorkerWatch {
 public:
  [[nodiscard]] bool sees_work();

 private:
  struct Sighting {
    TimePoint first;
    std::weak_ptr<Flushable> queue;  // It keeps another queue from getting this one's address.
  };
  std::map<std::pair<const Flushable*, std::uint64_t>, Sighting> first_seen_;
};

/// Whether any pinned queue but this one has work.
[[nodiscard]] bool others_have_backlog(const QueueCore& except);

/// Flushes every queue on a pool, and returns whether any had work. It does not wait.
bool flush_pools();
[[nodiscard]] Tracker& all_flushed();

/// A running task may be waiting for its scope to stop, which a shutdown does not bring about
/// unless it owns that scope. This returns whether only such tasks still hold up the flush that
/// began `waited` ago. Their scopes then finish the tasks that they have accepted by themselves.
/// If such a task keeps other work of its queue waiting for long, this stops its scope.
[[nodiscard]] bool leave_flush_to_scopes(Duration waited);

/// Stops each scope that was made on the threads of this `FailureSink`, and whose stop the program
/// watches for. It still runs the tasks that it has accepted.
void stop_watched_scopes(unsigned made_under);
void stop_all_scopes();
/// Makes `tracker` count the jobs that wait on pinned queues now.
void mark_pinned_queues(Tracker& tracker);

}  // namespace mainspring::detail
