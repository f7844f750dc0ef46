#include "dispatch/concurrent_core.hpp"

#include <utility>

#include "dispatch/exit.hpp"
#include "dispatch/spin.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring::detail {

/// One thread's stay in the queue. It lives on that thread's stack.
class ConcurrentCore::Lane final : public JobRunner {
 public:
  /// The caller holds the queue's lock.
  explicit Lane(ConcurrentCore& owner) noexcept
      : JobRunner(owner),
        next(std::exchange(owner.lanes_, this)),
        job_number(++owner.lanes_made_ << 32),
        owner_(owner) {}

  ~Lane() {
    report_finished();
    leave();
  }

  void leave() noexcept {
    Lock queue_lock{owner_.lock_};
    Lane** link = &owner_.lanes_;
    while (*link != this) link = &(*link)->next;
    *link = next;
    owner_.ready_.prepend(taken);
    owner_.ready_.append(posted);  // At the back, so a job that reposts itself starves nothing.
    owner_.recruit(queue_lock);
    if (awaited > 0) all_flushed().leave(awaited);
  }

  /// Ends the last job, and takes the next one of this lane, if any.
  Job* advance(JobSlot& slot) noexcept {
    Lock own_lock{lock};
    const unsigned ended = std::exchange(awaited, 0);
    Job* const job = has_jobs() ? &begin_job(first_list(), slot) : nullptr;
    own_lock.unlock();
    if (ended > 0) {
      report_finished();
      all_flushed().leave(ended);
    }
    return job;
  }

  Job& begin_job(JobList& from, JobSlot& slot) noexcept {
    Job& job = from.pop_into(slot);
    if (job.has(Job::awaited)) ++awaited;
    running = job.tracker();
    ++job_number;
    return job;
  }

  // What the blocked job posted is what it waits for, most likely, so that goes first. In the
  // order of posting, every other job that waits would take a thread before it.
  void before_blocking() noexcept override {
    if (queue == nullptr) return;  // An exit has abandoned it.
    Lock queue_lock{owner_.lock_};
    {
      const Lock own_lock{lock};
      owner_.ready_.prepend(taken);
      owner_.ready_.prepend(posted);
    }
    owner_.recruit(queue_lock);
  }

  [[nodiscard]] bool has_jobs() const noexcept { return !taken.empty() || !posted.empty(); }
  JobList& first_list() noexcept { return taken.empty() ? posted : taken; }

  Lane* next;  // Guarded by the queue's lock.
  bool in_barrier = false;

  mutable SpinLock lock;  // Guards the five below.
  JobList taken{owner_cache()};
  JobList posted{owner_cache()};
  unsigned awaited = 0;              // What a flush has counted for the job that it is in.
  const Tracker* running = nullptr;  // Of that job. It is only compared.
  std::uint64_t job_number;

 private:
  ChunkCache& owner_cache() const noexcept { return static_cast<ConcurrentCore*>(queue)->cache(); }

  ConcurrentCore& owner_;
};

ConcurrentCore::ConcurrentCore(std::string name, Priority priority)
    : QueueCore(std::move(name), priority), pool_(Pool::of(priority)) {
  pool_.start();
}

bool ConcurrentCore::push(JobRef job, Entry entry, Tracker* tracker) {
  Activity* const own = entry == Entry::barrier || this_thread.top == nullptr || gated_
                            ? nullptr
                            : Activity::find([&](const Activity& at) { return at.queue == this; });
  if (own == nullptr) {
    Lock lock{lock_};
    if (pools_refuse(entry)) return false;
    add(job, entry, tracker, lock);
    return true;
  }
  auto& lane = static_cast<Lane&>(*own);
  {
    const Lock lock{lane.lock};
    if (pools_refuse(entry)) return false;
    lane.posted.push(job, tracker);
  }
  // A worker clears `listed_` and then looks at each lane under its lock: it sees the job, or we
  // see the flag cleared.
  if (!listed_) {
    Lock lock{lock_};
    recruit(lock, entry);
  }
  return true;
}

void ConcurrentCore::add(JobRef job, Entry entry, Tracker* tracker, Lock& lock) {
  if (entry == Entry::barrier) {
    gated_jobs_.push(job, tracker).add(Job::barrier);
    ++barriers_posted_;
    gated_ = true;
  } else {
    (barrier_pending() ? gated_jobs_ : ready_).push(job, tracker);
  }
  recruit(lock, entry);
}

bool ConcurrentCore::can_start_job() const noexcept {
  if (!ready_.empty()) return true;
  if (lanes_ == nullptr) return barrier_pending();
  for (const Lane* lane = lanes_; lane != nullptr; lane = lane->next) {
    const Lock lock{lane->lock};
    if (lane->has_jobs()) return true;
  }
  return false;
}

void ConcurrentCore::recruit(Lock& lock, Entry entry) noexcept {
  if (listed_ || !can_start_job()) return lock.unlock();
  listed_ = true;
  self_ = shared_from_this();
  lock.unlock();
  pool_.submit_for(entry, *this);
}

void ConcurrentCore::run() noexcept {
  Lock lock{lock_};
  listed_ = false;
  const std::shared_ptr<QueueCore> last_owner = std::move(self_);
  if (!can_start_job()) return lock.unlock();
  const bool barrier_is_next = ready_.empty() && lanes_ == nullptr;
  Lane lane{*this};
  if (barrier_is_next) return run_barrier(lane, lock);
  lock.unlock();

  JobSlot slot;
  Slice slice;
  Batching batching;
  unsigned jobs = 0;
  for (;;) {
    Job* job = lane.advance(slot);
    if (job == nullptr) {
      batching.pause_after(std::exchange(jobs, 0), false);
      job = refill(lane, slot);
      if (job == nullptr) return;
    }
    Pool::share_next();
    lane.run(*job);
    ++jobs;
    if (slice.over()) return;
  }
}

Job* ConcurrentCore::refill(Lane& lane, JobSlot& slot) noexcept {
  Lock lock{lock_};
  // No other thread touches a lane without the queue's lock, so ours needs none of its own.
  if (!ready_.empty()) lane.taken.take_chunk(ready_);
  for (Lane* other = lanes_; other != nullptr && !lane.has_jobs(); other = other->next) {
    const Lock other_lock{other->lock};
    if (other->has_jobs()) lane.taken.take_chunk(other->first_list());
  }
  Job* const job = lane.has_jobs() ? &lane.begin_job(lane.first_list(), slot) : nullptr;
  recruit(lock);
  return job;
}

void ConcurrentCore::run_barrier(Lane& lane, Lock& lock) noexcept {
  JobSlot slot;
  Job& barrier = lane.begin_job(gated_jobs_, slot);
  lock.unlock();
  lane.in_barrier = true;
  lane.run(barrier);
  end_barrier();
}

void ConcurrentCore::end_barrier() noexcept {
  const Lock lock{lock_};
  ++barriers_done_;
  gated_ = barrier_pending();
  if (!barrier_pending()) ready_.append(gated_jobs_);
  while (!gated_jobs_.empty() && !gated_jobs_.front().has(Job::barrier)) {
    ready_.take_job(gated_jobs_);
  }
}

void ConcurrentCore::add_ahead_of_barriers(JobList& jobs) noexcept {
  Lock lock{lock_};
  ready_.append(jobs);
  recruit(lock);
}

void ConcurrentCore::abandon(Activity& level) noexcept {
  auto& lane = static_cast<Lane&>(level);
  if (lane.in_barrier) end_barrier();
  lane.leave();
}

void ConcurrentCore::sync(FunctionRef<> fn, Entry entry) {
  refuse_nested_sync();
  const bool exclusive = entry == Entry::barrier;
  for (;;) {
    Lock lock{lock_};
    if (!barrier_pending() && !exclusive) {
      const Lane lane{*this};
      lock.unlock();
      return fn();
    }
    // The deadlock search must know which barrier this stands behind, before it is posted.
    const std::uint64_t seen = barriers_posted_;
    lock.unlock();
    auto post = [&](JobRef job, bool& accepted) {
      Lock post_lock{lock_};
      accepted = exclusive || barriers_posted_ == seen;
      if (accepted) add(job, entry, nullptr, post_lock);
    };
    if (sync_through(fn, FunctionRef<JobRef, bool&>{post}, exclusive ? UINT64_MAX : seen)) return;
  }
}

bool ConcurrentCore::flush() {
  Tracker& tracker = all_flushed();
  const auto await_job = [&](Job& job) {
    if (!job.has(Job::awaited)) tracker.enter(bits());
    job.add(Job::awaited);
    return false;
  };
  const Lock lock{lock_};
  ready_.any(await_job);
  gated_jobs_.any(await_job);
  for (Lane* lane = lanes_; lane != nullptr; lane = lane->next) {
    const Lock lane_lock{lane->lock};
    lane->taken.any(await_job);
    lane->posted.any(await_job);
    ++lane->awaited;
    tracker.enter(bits());
  }
  return lanes_ != nullptr || !ready_.empty() || barrier_pending();
}

bool ConcurrentCore::is_flushed(const Excused& excused, const InTheWay& in_the_way) const {
  const auto is_owed = [&](const Job& job) {
    return job.has(Job::awaited) && !excused(job.tracker());
  };
  const Lock lock{lock_};
  const bool owes_gated = gated_jobs_.any(is_owed);
  bool flushed = !owes_gated && !ready_.any(is_owed);
  for (const Lane* lane = lanes_; lane != nullptr; lane = lane->next) {
    const Lock lane_lock{lane->lock};
    const bool is_excused = excused(lane->running);
    if (is_excused && owes_gated) in_the_way(lane->running);
    flushed = flushed && (lane->awaited == 0 || is_excused) && !lane->taken.any(is_owed) &&
              !lane->posted.any(is_owed);
  }
  return flushed;
}

void ConcurrentCore::visit_work(const Visit& visit) const {
  const Lock lock{lock_};
  if (can_start_job()) visit(0);
  for (const Lane* lane = lanes_; lane != nullptr; lane = lane->next) {
    const Lock lane_lock{lane->lock};
    visit(lane->job_number);
  }
}

std::uint64_t ConcurrentCore::barriers_posted() const noexcept {
  const Lock lock{lock_};
  return barriers_posted_;
}

bool ConcurrentCore::is_held_up(std::uint64_t barrier) const noexcept {
  const Lock lock{lock_};
  return barriers_done_ < barrier;
}

bool ConcurrentCore::any_held_up(const std::function<bool(Job&)>& visit) const noexcept {
  const Lock lock{lock_};
  return gated_jobs_.any(visit);
}

}  // namespace mainspring::detail
