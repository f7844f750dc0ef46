#include "mainspring/dispatch/group.hpp"

#include <utility>

#include "dispatch/ledger.hpp"
#include "dispatch/tracker.hpp"

namespace mainspring {
namespace {

class GroupState final : public detail::Tracker {
 public:
  ~GroupState() override { on_unwatched(); }

  void fail(const std::exception_ptr& error) noexcept override {
    if (detail::is_cancellation(error)) return;
    const std::lock_guard lock{error_mutex_};
    detail::keep_first(error_, error);
  }

  std::exception_ptr take_error() noexcept {
    const std::lock_guard lock{error_mutex_};
    return std::exchange(error_, nullptr);
  }

 private:
  void on_unwatched() noexcept override {
    if (const std::exception_ptr error = take_error()) detail::report_failure(error);
  }

  std::mutex error_mutex_;
  std::exception_ptr error_;
};

bool wait_and_rethrow(detail::Tracker& tracker, TimePoint deadline) {
  if (!tracker.wait_until(deadline, "Group::wait()")) return false;
  if (const auto error = static_cast<GroupState&>(tracker).take_error()) {
    std::rethrow_exception(error);
  }
  return true;
}

}  // namespace

Group::Group() : tracker_(detail::Tracker::make<GroupState>()) {}

void Group::wait() const { wait_and_rethrow(*tracker_, never); }

bool Group::wait_for(Duration timeout) const {
  return wait_and_rethrow(*tracker_, deadline_after(Clock::now(), timeout));
}

void Group::when_empty(const Queue& queue, std::unique_ptr<detail::Callback> callback) const {
  using detail::Ledger;
  if (!Ledger::is_on()) return tracker_->when_empty(std::move(callback));
  // Its id must not depend on which task ends last.
  auto lineage =
      Ledger::instance().start(detail::Work::task, *detail::QueueAccess::core(queue), "notify");
  tracker_->when_empty(detail::make_callback([lineage, callback = std::move(callback)]() mutable {
    const detail::Lineage::Scope running{lineage ? &*lineage : nullptr};
    (*callback)();
  }));
}

}  // namespace mainspring
