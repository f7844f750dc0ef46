#include "mainspring/dispatch/timer.hpp"

#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "dispatch/alarms.hpp"
#include "dispatch/exit.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/dispatch/scope.hpp"

namespace mainspring {
namespace detail {

/// A timer goes round: set in `Alarms`, posted to its queue, running, and set again or ended. In a
/// replay, one on the frame queue needs no alarm: its next run waits in the `Ledger` for its place.
class TimerState final : public Alarm, public std::enable_shared_from_this<TimerState> {
 public:
  TimerState(const Queue& queue, Duration interval, std::unique_ptr<Callback> fn, ScopeState* scope)
      : queue_(queue), interval_(interval), scope_(scope), fn_(std::move(fn)) {}

  void start(Duration delay) {
    if (Ledger::is_on()) {
      const Callback& callback = *fn_;
      lineage_ = Ledger::instance().start(Work::timer, *QueueAccess::core(queue_),
                                          typeid(callback).name());
      on_frame_queue_ = lineage_ && Ledger::instance().is_frame_queue(*QueueAccess::core(queue_));
    }
    replayed_ = lineage_ && Ledger::is_replaying();
    alarms_ = Alarms::for_new_timer(replayed_ && !on_frame_queue_);
    due_ = deadline_after(alarms_->now(), delay);
    if (scope_ != nullptr) {
      if (place() == TimerPlace::elsewhere)
        progress_.emplace(scope_->progress, lineage_->origin().root, lineage_->depth);
      scope_->enter();
      keep_scope_ = scope_->share();
      on_stop_.emplace(scope_->stop_source.get_token(), CancelOnStop{weak_from_this()});
    }
    std::unique_lock lock{mutex_};
    if (!cancelled_) arm(lock);
  }

  [[nodiscard]] TimerPlace place() const noexcept {
    if (!lineage_) return TimerPlace::unrecorded;
    return on_frame_queue_ ? TimerPlace::frame_queue : TimerPlace::elsewhere;
  }
  [[nodiscard]] std::uint64_t runs() {
    const std::lock_guard lock{mutex_};
    return runs_;
  }
  [[nodiscard]] bool is_over() {
    const std::lock_guard lock{mutex_};
    return cancelled_;
  }

  bool cancel() noexcept {
    std::unique_lock lock{mutex_};
    if (std::exchange(cancelled_, true)) return false;
    if (running_) return true;  // It repeats, and run() ends it.
    alarms_->clear(*this);
    const std::uint64_t held = replayed_ && on_frame_queue_ ? next_run().id : 0;
    lock.unlock();
    if (held != 0) Ledger::instance().withdraw(held);
    end();
    return true;
  }

  void ring() noexcept override {
    Tick tick{shared_from_this()};
    enqueue(*QueueAccess::core(queue_), {&job_type<Tick>, &tick}, Entry::plain, scope_);
  }

  void abandon() noexcept override { cancel(); }

 private:
  struct CancelOnStop {
    void operator()() const noexcept { Timer{timer}.cancel(); }
    std::weak_ptr<TimerState> timer;
  };

  /// Ends the timer if its queue refuses or drops it.
  class Tick {
   public:
    explicit Tick(std::shared_ptr<TimerState> timer) : timer_(std::move(timer)) {}
    Tick(Tick&&) noexcept = default;
    ~Tick() {
      if (timer_) timer_->cancel();
    }
    void operator()() { std::exchange(timer_, nullptr)->run(); }
    void forget() noexcept { timer_.reset(); }

   private:
    std::shared_ptr<TimerState> timer_;
  };

  /// The caller holds the lock.
  [[nodiscard]] Lineage next_run() const {
    Lineage run = lineage_.value_or(Lineage{}).child(runs_);
    run.depth += runs_ << 20U;  // So all that an earlier run led to counts as less far on.
    run.may_be_extra = true;
    return run;
  }

  bool hold_for_replay() {
    Tick tick{shared_from_this()};
    FollowedJob job{{&job_type<Tick>, &tick}};
    job.facts().lineage = next_run();
    job.facts().what = Work::timer;
    const bool held = Ledger::instance().hold(job, nullptr);
    tick.forget();
    return held;
  }

  void arm(std::unique_lock<std::mutex>& lock) {
    if (progress_) progress_->wait_at(next_run().depth);
    if (replayed_ && on_frame_queue_ && hold_for_replay()) return;
    if (alarms_->set(shared_from_this(), due_)) return;
    lock.unlock();
    cancel();
  }

  void run() {
    if (!replayed_) alarms_->learn(alarms_->now() - due_);
    while (!replayed_ && alarms_->now() < due_) relax();
    if (scope_ != nullptr && !scope_->hold.pass()) cancel();
    std::unique_lock lock{mutex_};
    if (cancelled_) return;
    running_ = true;
    cancelled_ = interval_ == Duration::zero();
    std::optional<Lineage> own;
    if (lineage_) own = next_run();
    ++runs_;
    lock.unlock();

    const bool in_frame = on_frame_queue_ && Ledger::is_on();
    const Lineage::Scope as{in_frame ? &Lineage::of_frame() : own ? &*own : nullptr};
    if (own && in_frame) Ledger::instance().write({NoteKind::run, Work::timer, own->origin()});
    if (progress_ && !replayed_) progress_->begin();
    try {
      std::optional<ScopeState::Running> running;
      if (scope_ != nullptr) running.emplace(*scope_, false);
      if (scope_ == nullptr || !scope_->cancels(false)) {
        if (progress_) progress_->begin();
        (*fn_)();
      }
    } catch (...) {
      report_failure(std::current_exception());
    }

    lock.lock();
    running_ = false;
    if (cancelled_) {
      lock.unlock();
      return end();
    }
    // A replay skips no tick, so that it has at least as many as the recorded run.
    due_ =
        deadline_after(due_, (replayed_ ? 1 : (alarms_->now() - due_) / interval_ + 1) * interval_);
    arm(lock);
  }

  void end() noexcept {
    // The captures may own the scope, whose destructor must know that it runs as the scope's work.
    const Activity activity{nullptr, static_cast<Tracker*>(scope_)};
    fn_.reset();
    progress_.reset();
    if (scope_ != nullptr) scope_->leave();
  }

  std::shared_ptr<Alarms> alarms_;
  const Queue queue_;
  const Duration interval_;  // Zero if it runs once.
  ScopeState* const scope_;
  std::shared_ptr<Tracker> keep_scope_;  // An alarm may still ring after the timer has ended.
  std::optional<std::stop_callback<CancelOnStop>> on_stop_;
  std::unique_ptr<Callback> fn_;
  TimePoint due_;
  BurstCounted counted_;

  // For a run that is recorded or replayed.
  std::optional<Lineage> lineage_;
  std::optional<Progress> progress_;
  bool on_frame_queue_ = false;
  bool replayed_ = false;

  std::mutex mutex_;  // Guards the rest. The flags decide who calls end().
  std::uint64_t runs_ = 0;
  bool running_ = false;
  bool cancelled_ = false;
};

Timer start_timer(const Queue& queue, Duration delay, bool repeats, std::unique_ptr<Callback> fn,
                  ScopeState* scope) {
  if (repeats && delay <= Duration::zero()) {
    throw UsageError("every() needs a positive interval. For a task that runs once, use after().");
  }
  if (is_forked_child) return {};
  const auto timer =
      std::make_shared<TimerState>(queue, repeats ? delay : Duration::zero(), std::move(fn), scope);
  timer->start(std::max(delay, Duration::zero()));
  return Timer{timer, timer->place()};
}

}  // namespace detail

bool Timer::cancel() const noexcept {
  using detail::Ledger;
  if (detail::is_forked_child) return false;
  const auto state = state_.lock();
  const bool in_frame = detail::Lineage::is(detail::Lineage::Role::frame);
  const auto races = in_frame ? detail::TimerPlace::elsewhere : detail::TimerPlace::frame_queue;
  if (place_ != races || !Ledger::is_on()) return state && state->cancel();

  if (!in_frame) {  // A task marks the place of this call, and in a replay it acts only there.
    const bool prevented = state && (Ledger::is_replaying() ? !state->is_over() : state->cancel());
    Ledger::instance().post([timer = Timer{state_}] { timer.cancel(); });
    return prevented;
  }

  // A replay lets the timer run as often as it had in the recorded run, and gives the same answer.
  // The note has one more than that number of runs, or 0 if the timer had ended.
  Ledger& ledger = Ledger::instance();
  const auto recorded = ledger.take_if(detail::NoteKind::cancel);
  const std::uint64_t wanted = recorded ? recorded->count() : 0;
  if (recorded && state) {
    ledger.await({},
                 [&] { return state->is_over() || (wanted > 0 && state->runs() + 1 >= wanted); });
  }
  const bool prevented = state && state->cancel();
  ledger.write({.kind = detail::NoteKind::cancel, .value = {prevented ? state->runs() + 1 : 0}});
  return recorded ? wanted > 0 : prevented;
}

}  // namespace mainspring
