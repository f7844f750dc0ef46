#include "mainspring/dispatch/detail/suspension.hpp"

#include <utility>
#include <vector>

#include "dispatch/exit.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/pool.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/dispatch/awaitables.hpp"

namespace mainspring::detail {

/// Starts children and resumes parents from a loop, so that a chain of coroutines of any depth
/// takes no more of the thread's stack than one. Its own stack of suspensions gives the order that
/// nested calls would. It has one hold on each.
class Suspension::Trampoline {
 public:
  Trampoline() noexcept : outer_(std::exchange(innermost_, this)) {}
  Trampoline(const Trampoline&) = delete;
  Trampoline& operator=(const Trampoline&) = delete;
  ~Trampoline() { innermost_ = outer_; }

  /// The one that resumed the calling coroutine, or null.
  static Trampoline* running() noexcept {
    return innermost_ != nullptr && innermost_->level_ == this_thread.top ? innermost_ : nullptr;
  }

  /// Resumes a coroutine that has no holds left: now, or as soon as the calling one has returned.
  static void resume(Suspension& suspension) noexcept {
    suspension.holds_.store(1, std::memory_order_relaxed);  // No other thread has it.
    if (Trampoline* const trampoline = running()) return trampoline->push(suspension);
    Trampoline own;
    own.push(suspension);
    own.run(nullptr);
  }

  void push(Suspension& suspension) noexcept {
    suspension.below_ = std::exchange(top_, &suspension);
  }

  /// Returns when it is empty, or when only `caller` is left and that has started its children.
  void run(const Suspension* caller) noexcept {
    while (Suspension* const parent = top_) {
      if (!parent->unstarted_.empty()) {
        const Child child = parent->unstarted_.front();
        parent->unstarted_ = parent->unstarted_.subspan(1);
        child.promise->scope = parent->scope_;
        child.promise->parting = parent->parting_;
        child.promise->parent = parent;
        if (parent->lineage_) Lineage::become(parent->lineage_->child(~parent->unstarted_.size()));
        Pool::share_next();  // An earlier child may have left its hop for this thread to run.
        child.handle.resume();
        continue;
      }
      if (parent == caller) return;
      top_ = parent->below_;
      if (parent->suspend()) continue;
      Pool::share_next();
      parent->handle_.resume();
    }
  }

 private:
  static inline constinit thread_local Trampoline* innermost_ = nullptr;
  Trampoline* const outer_;
  const Activity* const level_ = this_thread.top;
  Suspension* top_ = nullptr;
};

/// The job that resumes a coroutine. If a queue drops it, the coroutine is unwound instead.
class Suspension::Resume {
 public:
  /// With `has_a_hold` it first releases that, and resumes only if it was the last.
  explicit Resume(Suspension& suspension, bool has_a_hold = false) noexcept
      : suspension_(&suspension), has_a_hold_(has_a_hold) {}
  Resume(Resume&& other) noexcept
      : suspension_(std::exchange(other.suspension_, nullptr)), has_a_hold_(other.has_a_hold_) {}
  ~Resume() {
    if (!is_due()) return;
    suspension_->cancelled_ = true;
    // No job stands for the scope here, and the coroutine may be the last of its work.
    Tracker& scope = *suspension_->scope_;
    const Activity activity{nullptr, &scope};
    const Lineage::Scope not_the_callers_work{nullptr};
    scope.enter();
    (*this)();
    scope.leave();
  }

  void operator()() {
    if (!is_due()) return;
    ScopeState& scope = *suspension_->scope_;
    Suspension& suspension = *take();
    if (!scope.hold.pass()) suspension.cancelled_ = true;
    const ScopeState::Running running{scope, suspension.parting_};
    suspension.take_up_lineage();
    scope.enter_coroutine(suspension.handle_);
  }

  bool post(QueueCore& queue, Entry entry) {
    if (suspension_->parting_) entry = Entry::parting;
    const JobRef job{&job_type<Resume>, this};
    if (!Ledger::is_on() || is_forked_child) return enqueue(queue, job, entry, suspension_->scope_);
    std::optional<Lineage> own;
    if (suspension_->lineage_ && !has_a_hold_) own = suspension_->lineage_->child(0);
    const Lineage::Scope posting{own ? &*own : Lineage::current};
    return Ledger::instance().submit(queue, job, entry, suspension_->scope_, Work::coroutine);
  }
  [[nodiscard]] bool is_spent() const noexcept { return suspension_ == nullptr; }
  Suspension* take() noexcept { return std::exchange(suspension_, nullptr); }

 private:
  /// It is not if the coroutine was unwound ahead of its turn, or has other holds.
  bool is_due() noexcept {
    if (suspension_ != nullptr && std::exchange(has_a_hold_, false) && --suspension_->holds_ > 0)
      take();
    return suspension_ != nullptr;
  }

  Suspension* suspension_;
  bool has_a_hold_;
};

bool Suspension::hop(QueueCore& queue) {
  Resume resume{*this};
  try {
    if (!scope_->cancels(parting_) && resume.post(queue, Entry::hop)) return true;
  } catch (...) {
    resume.take();
    throw;
  }
  resume.take();
  cancelled_ = true;
  return false;
}

const std::shared_ptr<QueueCore>& Suspension::prepare(std::size_t holds,
                                                      std::shared_ptr<QueueCore> home) {
  throw_if_cancelled();
  QueueCore* const here = Activity::current_queue();
  if (!home && here == nullptr) throw Cancelled{};  // It is being unwound, off any queue.
  home_ = home ? std::move(home) : here->shared_from_this();
  holds_ = holds + 1;
  if (Ledger::is_on() && Lineage::is(Lineage::Role::task)) {
    lineage_ = std::make_shared<Lineage>(Lineage::current->next_child());
  }
  return home_;
}

bool Suspension::suspend() noexcept {
  if (--holds_ > 0) return true;
  take_up_lineage();
  return false;
}

void Suspension::take_up_lineage() const noexcept {
  if (lineage_) Lineage::become(*lineage_);
}

/// In a recording, the holds on a coroutine of the frame queue are all released there. So it does
/// not depend on timing which is the last.
bool Suspension::release_on_frame_queue(bool may_run_here) noexcept {
  if (!Ledger::instance().is_frame_queue(*home_)) return false;
  if (may_run_here && Activity::current_queue() == home_.get()) return false;
  Resume resume{*this, true};
  if (resume.post(*home_, Entry::plain)) return true;
  resume.take();
  return false;
}

void Suspension::release(bool may_run_here) noexcept {
  if (Ledger::is_on() && release_on_frame_queue(may_run_here)) return;
  if (--holds_ > 0) return;
  if (may_run_here && Activity::current_queue() == home_.get()) return Trampoline::resume(*this);
  Resume resume{*this};
  if (resume.post(*home_, Entry::plain) || !may_run_here) return;
  // Its queue has closed. Unwinding it inside `resume` would nest one call for each of its parents.
  resume.take();
  cancelled_ = true;
  Trampoline::resume(*this);
}

void Suspension::cancel() noexcept {
  cancelled_ = true;
  release(false);
}

bool Suspension::unwind_held_up(ScopeState& scope) noexcept {
  std::vector<Resume> found;
  const auto take = [&](Job& job) {
    if (job.tracker() != &scope) return false;
    const FollowedJob* const followed = job.closure_if<FollowedJob>();
    Resume* const resume =
        followed != nullptr ? followed->closure_if<Resume>() : job.closure_if<Resume>();
    if (resume != nullptr && !resume->is_spent()) found.push_back(std::move(*resume));
    return false;
  };
  Activity::find(
      [&](const Activity& at) { return at.queue != nullptr && at.queue->any_held_up(take); });
  const Lineage::Scope not_the_callers_work{nullptr};
  for (Resume& waiting : found) waiting();
  return !found.empty();
}

bool Suspension::await_children(std::span<const Child> children) {
  prepare(children.size());
  unstarted_ = children;
  if (Trampoline* const trampoline = Trampoline::running()) {
    trampoline->push(*this);
    return true;
  }
  Trampoline own;
  own.push(*this);
  own.run(this);
  return suspend();
}

void Suspension::throw_if_cancelled() const {
  if (cancelled_ || scope_->cancels(parting_)) throw Cancelled{};
  Lineage::passed_check();
}

void finish_task(std::coroutine_handle<> task, PromiseBase& promise) noexcept {
  if (promise.parent != nullptr) return promise.parent->release(true);
  ScopeState& scope = *promise.scope;
  if (promise.error) scope.fail(promise.error);
  task.destroy();
  --scope.coroutines;
  scope.leave();
}

void throw_empty_task() {
  throw UsageError("This Task was moved from or has already run. A Task can be started only once.");
}

bool DelayAwaiter::start() {
  // A timer that is cancelled destroys its callback without calling it.
  using Cancel = decltype([](Suspension* waiting) { waiting->cancel(); });
  const Queue home = QueueAccess::handle(prepare(1));
  auto wake = [self = std::unique_ptr<Suspension, Cancel>{this}, owner = scope()]() mutable {
    owner->enter_coroutine([&] { self.release()->release(true); });
  };
  start_timer(home, delay_, false, make_callback(std::move(wake)), scope());
  return suspend();
}

void AllAwaiter::await_resume() const {
  std::exception_ptr first;
  for (const Child& child : children_) {
    if (child.promise->error) keep_first(first, child.promise->error);
  }
  if (first) std::rethrow_exception(first);
  throw_if_cancelled();
}

}  // namespace mainspring::detail
