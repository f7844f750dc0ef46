#include "mainspring/dispatch/timer.hpp"

#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "dispatch/alarms.hpp"
#include "dispatch/exit.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/dispatch/scope.hpp"

namespace mainspring {
namespace detail {

/// A timer goes round: set in `Alarms`, posted to its queue, running, and set again or ended.
class TimerState final : public Alarm, public std::enable_shared_from_this<TimerState> {
 public:
  TimerState(const Queue& queue, Duration interval, std::unique_ptr<Callback> fn, ScopeState* scope)
      : queue_(queue), interval_(interval), scope_(scope), fn_(std::move(fn)) {}

  void start(Duration delay) {
    due_ = deadline_after(alarms_->now(), delay);
    if (scope_ != nullptr) {
      scope_->enter();
      keep_scope_ = scope_->share();
      on_stop_.emplace(scope_->stop_source.get_token(), CancelOnStop{weak_from_this()});
    }
    std::unique_lock lock{mutex_};
    if (!cancelled_) arm(lock);
  }

  bool cancel() noexcept {
    std::unique_lock lock{mutex_};
    if (std::exchange(cancelled_, true)) return false;
    if (running_) return true;  // It repeats, and run() ends it.
    alarms_->clear(*this);
    lock.unlock();
    end();
    return true;
  }

  void ring() noexcept override {
    Tick tick{shared_from_this()};
    submit(queue_, tick, Entry::plain, scope_);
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

   private:
    std::shared_ptr<TimerState> timer_;
  };

  void arm(std::unique_lock<std::mutex>& lock) {
    if (alarms_->set(shared_from_this(), due_)) return;
    lock.unlock();
    cancel();
  }

  void run() {
    alarms_->learn(alarms_->now() - due_);
    while (alarms_->now() < due_) relax();
    if (scope_ != nullptr && !scope_->hold.pass()) cancel();
    std::unique_lock lock{mutex_};
    if (cancelled_) return;
    running_ = true;
    cancelled_ = interval_ == Duration::zero();
    lock.unlock();

    try {
      if (scope_ != nullptr) {
        const ScopeState::Running running{*scope_, false};
        if (!scope_->cancels(false)) (*fn_)();
      } else {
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
    due_ = deadline_after(due_, ((alarms_->now() - due_) / interval_ + 1) * interval_);
    arm(lock);
  }

  void end() noexcept {
    // The captures may own the scope, whose destructor must know that it runs as the scope's work.
    const Activity activity{nullptr, static_cast<Tracker*>(scope_)};
    fn_.reset();
    if (scope_ != nullptr) scope_->leave();
  }

  const std::shared_ptr<Alarms> alarms_ = Alarms::for_new_timer();
  const Queue queue_;
  const Duration interval_;  // Zero if it runs once.
  ScopeState* const scope_;
  std::shared_ptr<Tracker> keep_scope_;  // An alarm may still ring after the timer has ended.
  std::optional<std::stop_callback<CancelOnStop>> on_stop_;
  std::unique_ptr<Callback> fn_;
  TimePoint due_;
  BurstCounted counted_;

  std::mutex mutex_;  // Guards the flags, which decide who calls end().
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
  return Timer{timer};
}

}  // namespace detail

bool Timer::cancel() const noexcept {
  const auto state = state_.lock();
  return state && !detail::is_forked_child && state->cancel();
}

}  // namespace mainspring
