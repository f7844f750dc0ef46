#include "dispatch/pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/threads.hpp"
#include "dispatch/alarms.hpp"
#include "dispatch/exit.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/spin.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring {
namespace {

constexpr unsigned blocking_threads = 64;
constexpr unsigned spare_threads = 64;

constexpr unsigned flood_length = 256;
constexpr Duration flood_spacing = std::chrono::microseconds{2};
constexpr Duration shortest_nap = std::chrono::microseconds{60};

std::atomic<unsigned> chosen_count{0};
std::atomic<bool> count_in_use{false};

unsigned real_worker_count() noexcept {
  const unsigned chosen = chosen_count;
  return chosen != 0 ? chosen : std::min(os::usable_cores(), detail::Pool::most_workers);
}

}  // namespace

unsigned worker_count() noexcept {
  const unsigned recorded = detail::Ledger::recorded_workers();
  return recorded != 0 ? recorded : real_worker_count();
}

void set_worker_count(unsigned count) {
  if (count < 1 || count > detail::Pool::most_workers) {
    throw UsageError(fmt::format("set_worker_count({}) is out of range. Use 1 to {}.", count,
                                 detail::Pool::most_workers));
  }
  if (count_in_use) {
    throw UsageError(
        "set_worker_count() came too late: the workers are in use. Call it at the start of main, "
        "before any queue is made.");
  }
  chosen_count = count;
}

namespace detail {

struct Pool::Worker {
  Pool* pool;
  unsigned list;
  unsigned turn = 0;
  bool busy = false;  // Whether work came soon enough last time to spin for more.
  unsigned fed = 0;   // Runnables from other threads than the pool's, since `fed_since`.
  TimePoint fed_since{};
  Duration nap{};
  Runnable* next = nullptr;
  Worker* next_sleeper = nullptr;
  Signal woken{};
  WorkerPulse pulse{};
};

thread_local Pool::Worker* Pool::self_ = nullptr;

Pool& Pool::of(Priority priority) {
  // Never destroyed: their threads sleep through the end of the process.
  static const std::array pools{new Pool{Priority::high}, new Pool{Priority::normal},
                                new Pool{Priority::background}, new Pool{Priority::blocking}};
  return *pools.at(static_cast<std::size_t>(priority));
}

Pool* Pool::current() noexcept { return self_ != nullptr ? self_->pool : nullptr; }

Pool::Pool(Priority priority)
    : priority_(priority),
      width_(priority == Priority::blocking ? blocking_threads : real_worker_count()),
      spare_(priority == Priority::blocking ? 0 : spare_threads),
      lists_(priority == Priority::blocking ? 1 : width_) {
  count_in_use = true;
}

void Pool::start() {
  if (is_forked_child) return;
  std::call_once(started_, [this] {
    const std::lock_guard lock{mutex_};
    if (threads_ == 0) spawn();
  });
}

unsigned Pool::submit(Runnable& runnable) noexcept {
  thread_local unsigned turn = 0;
  const unsigned index =
      current() == this ? self_->list : turn++ % static_cast<unsigned>(lists_.size());
  List& list = lists_[index];
  {
    const std::lock_guard lock{list.lock};
    runnable.next_ = nullptr;
    runnable.from_outside_ = current() != this;
    (list.head != nullptr ? list.tail->next_ : list.head) = &runnable;
    list.tail = &runnable;
    list.filled = true;
  }
  // A worker stops searching and then looks at the lists, so it sees this or we see it gone.
  wake_one();
  return index;
}

bool Pool::withdraw(Runnable& runnable, unsigned list) noexcept {
  List& from = lists_[list];
  const std::lock_guard lock{from.lock};
  Runnable* before = nullptr;
  for (Runnable* at = from.head; at != nullptr; before = std::exchange(at, at->next_)) {
    if (at != &runnable) continue;
    (before != nullptr ? before->next_ : from.head) = at->next_;
    if (from.tail == at) from.tail = before;
    from.filled = from.head != nullptr;
    return true;
  }
  return false;
}

void Pool::submit_for(Entry entry, Runnable& runnable) noexcept {
  if (entry == Entry::hop && current() == this && self_->next == nullptr) {
    self_->next = &runnable;
  } else {
    submit(runnable);
  }
}

void Pool::share_next() noexcept {
  if (self_ != nullptr && self_->next != nullptr) {
    self_->pool->submit(*std::exchange(self_->next, nullptr));
  }
}

bool Pool::has_work() const noexcept {
  return std::any_of(lists_.begin(), lists_.end(),
                     [](const List& list) { return list.filled.load(); });
}

bool Pool::is_needed() noexcept {
  for (List& list : lists_) {
    const std::lock_guard lock{list.lock};
    for (const Runnable* at = list.head; at != nullptr; at = at->next_) {
      for (const Need* need = needs_; need != nullptr; need = need->next_) {
        if (need->runnable_ == nullptr || need->runnable_ == at) return true;
      }
    }
  }
  return false;
}

Runnable* Pool::take(Worker& worker) noexcept {
  // Every other turn starts at another list, so a busy list of our own starves none.
  const std::size_t first = ++worker.turn % 2 == 0 ? worker.turn / 2 : worker.list;
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    List& list = lists_[(first + i) % lists_.size()];
    if (!list.filled) continue;
    const std::lock_guard lock{list.lock};
    if (Runnable* const runnable = list.head) {
      list.head = runnable->next_;
      if (list.head == nullptr) list.filled = false;
      if (runnable->from_outside_) ++worker.fed;
      return runnable;
    }
  }
  return nullptr;
}

void Pool::wake_one() noexcept {
  const auto enough = [this] {
    if (searching_ > 0) return true;
    if (awake_ < width_) return false;
    if (spare_ > 0) watch_->start();
    return true;
  };
  if (enough()) return;
  std::unique_lock lock{mutex_};
  if (enough()) return;
  if (Worker* const worker = sleepers_) {
    sleepers_ = worker->next_sleeper;
    ++awake_;
    ++searching_;
    lock.unlock();
    worker->woken.set();
  } else if (threads_ < width_ + spare_ || (awake_ == 0 && stalled_ < width_ && is_needed())) {
    try_spawn();
  }
}

void Pool::replace(WorkerPulse& worker) noexcept {
  // The worker may come back at any moment. Counting first keeps both counts from wrapping.
  ++stalled_;
  auto working = WorkerPulse::State::working;
  if (!worker.state.compare_exchange_strong(working, WorkerPulse::State::stalled)) {
    --stalled_;
    return;
  }
  --awake_;
  if (has_work()) wake_one();
}

void Pool::replace_busy_workers() noexcept {
  for (const Priority priority : {Priority::high, Priority::normal, Priority::background}) {
    if (of(priority).is_saturated()) of(priority).watch_->replace_all();
  }
}

void Pool::leave_work(Worker& worker) noexcept {
  if (worker.pulse.state.exchange(WorkerPulse::State::idle) != WorkerPulse::State::stalled) return;
  ++awake_;
  --stalled_;
}

bool Pool::should_stand_back() const noexcept {
  return priority_ == Priority::background && need_count_ == 0 &&
         of(Priority::high).awake_ + of(Priority::normal).awake_ >= os::usable_cores();
}

// The worker holds no queue and no lock here, so nothing can be stuck behind it. The pause has an
// end, since a busy worker may be polling for a background task's result.
void Pool::stand_back(Worker& worker) const noexcept {
  for (int naps = 0; naps < 10 && should_stand_back(); ++naps) {
    worker.pulse.beat();
    Signal{}.wait_until(Clock::now() + std::chrono::milliseconds{1});
  }
}

void Pool::try_spawn() noexcept {
  try {
    spawn();
  } catch (const std::exception& error) {
    if (!std::exchange(warned_, true)) log::library(log::Level::error, "{}", error.what());
  }
}

void Pool::spawn() {
  Alarms& alarms = Alarms::instance();
  if (os::is_thread_demoted() && !Alarms::is_timer_thread()) {
    // The new thread would inherit our low priority for good, so the timer thread starts it.
    alarms.call_at(Clock::now(), [this] { wake_one(); });
    return;
  }
  if (spawned_ == 0) {  // An alarm allocates when it is first set, which a later post must not do.
    alarms.set(watch_, never);
    alarms.clear(*watch_);
  }
  static constexpr std::array names{"high", "worker", "background", "blocking"};
  const unsigned number = spawned_++;
  const auto name = fmt::format("{} {}", names.at(static_cast<std::size_t>(priority_)), number + 1);
  start_thread(name, [this, number] { work(number); }).detach();
  ++threads_;
  ++awake_;
  ++searching_;
}

void Pool::work(unsigned number) {
  os::reset_thread();
  if (priority_ == Priority::background) become_background_thread();
  const DrainsOnExit drains_on_exit;
  Worker worker{this, number % static_cast<unsigned>(lists_.size())};
  self_ = &worker;
  {
    const std::lock_guard counted_by_spawn{mutex_};
    watch_->add(worker.pulse);
  }
  for (;;) {
    Runnable* const runnable = search(worker);
    if (--searching_ == 0 && has_work()) wake_one();
    if (runnable != nullptr) run_chain(worker, runnable);
    ++searching_;
  }
}

/// Runs one runnable after another, for as long as there is one at hand.
void Pool::run_chain(Worker& worker, Runnable* first) noexcept {
  worker.pulse.state = WorkerPulse::State::working;
  Slice chain;  // Of runnables that skip the lists.
  for (Runnable* runnable = first; runnable != nullptr;) {
    const os::WorkScope scope;
    worker.pulse.beat();
    runnable->run();
    if (worker.pulse.state == WorkerPulse::State::stalled) {
      leave_work(worker);
      worker.pulse.state = WorkerPulse::State::working;
    }
    if (worker.next == nullptr || chain.over()) {
      if (worker.next != nullptr && is_wanted()) share_next();
      chain = {};
    }
    runnable = std::exchange(worker.next, nullptr);
    if (runnable != nullptr) continue;
    if (priority_ == Priority::background && has_work()) stand_back(worker);
    if (awake_ <= width_) runnable = take(worker);
  }
  leave_work(worker);
}

Runnable* Pool::search(Worker& worker) noexcept {
  const TimePoint start = Clock::now();
  // Keeping up with a flood over many queues means a turn for each single job, which slows the
  // producer fourfold. A nap lets each queue gather several.
  if (worker.fed >= flood_length) {
    const bool flood = start - worker.fed_since < worker.fed * flood_spacing;
    worker.nap = flood ? std::clamp(2 * worker.nap, shortest_nap, 8 * shortest_nap) : Duration{};
    if (flood) Signal{}.wait_until(start + worker.nap);
    worker.fed = 0;
    worker.fed_since = Clock::now();
  }
  for (;;) {
    Runnable* found = nullptr;
    const auto look = [&] { return (found = take(worker)) != nullptr; };
    const bool spins = worker.busy && searching_ <= 1 + width_ / 4;
    // The pause between looks lets a producer add several jobs before we come for them.
    if (awake_ <= width_ && (spins ? spin_until(start + spin_limit, look, 16) : look())) {
      return found;
    }
    {
      const std::lock_guard lock{mutex_};
      worker.next_sleeper = std::exchange(sleepers_, &worker);
      --awake_;
      --searching_;
    }
    if (has_work()) wake_one();
    worker.woken.wait_until();
    worker.woken.reset();
    worker.busy = Clock::now() - start < short_wait;
  }
}

Pool::Blocked::Blocked(Pool& pool) noexcept : pool_(pool) {
  pool_.leave_work(*self_);
  --pool_.awake_;
  if (pool_.has_work()) pool_.wake_one();
}

Pool::Blocked::~Blocked() {
  ++pool_.awake_;
  self_->pulse.beat();
  self_->pulse.state = WorkerPulse::State::working;
}

Pool::Need::Need(Pool& pool, const Runnable* runnable) noexcept : pool_(pool), runnable_(runnable) {
  {
    const std::lock_guard lock{pool_.mutex_};
    next_ = std::exchange(pool_.needs_, this);
    ++pool_.need_count_;
  }
  if (pool_.has_work()) pool_.wake_one();
}

Pool::Need::~Need() {
  const std::lock_guard lock{pool_.mutex_};
  Need** link = &pool_.needs_;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  --pool_.need_count_;
}

}  // namespace detail
}  // namespace mainspring
