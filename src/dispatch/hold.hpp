#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "core/os.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring::detail {

class ConcurrentCore;

/// Keeps a scope's work from starting while the object that it points at is being constructed.
/// If that constructor throws, C++ destroys the object's members before it destroys the base class
/// that has the scope, and tells nobody. So only work that has not started is safe.
///
/// A held job keeps its place in its queue. It starts early if the constructor waits for it.
class Hold {
 public:
  explicit Hold(Tracker& scope) noexcept : scope_(scope) {}

  /// The calling thread is the one that runs the constructor.
  void begin() noexcept;
  void lift() noexcept;

  /// Each job of the scope calls it first. It blocks until the job may start. It returns false if
  /// the job must be dropped, because a destructor waits behind it while the constructor unwinds.
  [[nodiscard]] bool pass() noexcept {
    return scope_.active_hold() == nullptr || wait_for_constructor();
  }

  /// Sets a job for a concurrent queue aside, so that many of them do not block a worker each.
  /// Returns false if it must be posted as usual.
  bool park(QueueCore& queue, JobRef job);

 private:
  /// A stretch of a queue between two barriers.
  struct Place {
    ConcurrentCore* queue;
    std::uint64_t barriers_before;
    friend bool operator==(const Place&, const Place&) = default;
  };
  struct Parked {
    Place place{};
    JobList jobs{ChunkCache::pick()};
  };

  bool wait_for_constructor() noexcept;
  void unpark(Place place) noexcept;

  Tracker& scope_;
  const ThreadState* builder_ = nullptr;
  int exceptions_ = 0;  // That were in flight before the constructor began.
  std::optional<os::ThreadProbe> probe_;

  SpinLock lock_;  // Guards the two below.
  std::list<Parked> parked_;
  std::vector<Signal*> waiting_;
};

}  // namespace mainspring::detail
