#include "mainspring/dispatch/detail/suspension.hpp"

#include <utility>

#include "dispatch/pool.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/dispatch/awaitables.hpp"

namespace mainspring::detail {

/// The job that resumes a coroutine. If a queue drops it, the coroutine is unwound instead.
class Suspension::Resume {
 public:
  explicit Resume(Suspension& suspension) noexcept : suspension_(&suspension) {}
  Resume(Resume&& other) noexcept : suspension_(std::exchange(other.suspension_, nullptr)) {}
  ~Resume() {
    if (suspension_ == nullptr) return;
    suspension_->cancelled_ = true;
    // No job stands for the scope here, and the coroutine may be the last of its work.
    Tracker& scope = *suspension_->scope_;
    const Activity activity{nullptr, &scope};
    scope.enter();
    (*this)();
    scope.leave();
  }

  void operator()() {
    if (suspension_ == nullptr) return;  // It was unwound ahead of its turn.
    ScopeState& scope = *suspension_->scope_;
    const ScopeState::Running running{scope};
    scope.enter_coroutine(take()->handle_);
  }

  bool post(QueueCore& queue, Entry entry) {
    return submit_job(queue, JobRef{&job_type<Resume>, this}, entry, suspension_->scope_);
  }
  Suspension* take() noexcept { return std::exchange(suspension_, nullptr); }

 private:
  Suspension* suspension_;
};

bool Suspension::hop(QueueCore& queue) {
  Resume resume{*this};
  try {
    if (!scope_->stopped && resume.post(queue, Entry::hop)) return true;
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
  return home_;
}

bool Suspension::suspend() noexcept { return --holds_ > 0; }

void Suspension::release(bool may_run_here) noexcept {
  if (--holds_ > 0) return;
  if (may_run_here && Activity::current_queue() == home_.get()) return handle_.resume();
  Resume{*this}.post(*home_, Entry::plain);
}

void Suspension::cancel() noexcept {
  cancelled_ = true;
  release(false);
}

bool Suspension::unwind_held_up(ScopeState& scope) noexcept {
  Suspension* found = nullptr;
  const auto take = [&](Job& job) {
    Resume* const resume = job.tracker() == &scope ? job.closure_if<Resume>() : nullptr;
    return resume != nullptr && (found = resume->take()) != nullptr;
  };
  Activity::find(
      [&](const Activity& at) { return at.queue != nullptr && at.queue->any_held_up(take); });
  if (found != nullptr) Resume{*found}();
  return found != nullptr;
}

void Suspension::start_child(std::coroutine_handle<> child, PromiseBase& promise,
                             bool last) noexcept {
  promise.scope = scope_;
  promise.parent = this;
  child.resume();
  if (!last) Pool::share_next();
}

void Suspension::throw_if_cancelled() const {
  if (cancelled_ || scope_->stopped) throw Cancelled{};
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

bool AllAwaiter::start() {
  prepare(children_.size());
  for (const Child& child : children_) {
    start_child(child.handle, *child.promise, &child == &children_.back());
  }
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
