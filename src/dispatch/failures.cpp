#include "dispatch/failures.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/errors.hpp"

namespace mainspring {
namespace {

struct Routes {
  std::mutex mutex;  // Guards the rest.
  std::vector<const detail::FailureSink*> sinks;
  std::function<void(std::exception_ptr)> handler;
};

Routes& routes() {
  static auto* const instance = new Routes;
  return *instance;
}

// Only compared, so it may outlive its sink.
thread_local const detail::FailureSink* own_sink = nullptr;

void log_failure(std::string_view what, const std::exception_ptr& error) {
  log::library(log::Level::error, "{}: {}", what, describe(error));
}

}  // namespace

void set_exception_handler(std::function<void(std::exception_ptr)> handler) {
  const std::lock_guard lock{routes().mutex};
  routes().handler.swap(handler);
}

namespace detail {

bool is_cancellation(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const Cancelled&) {
    return true;
  } catch (...) {
    return false;
  }
}

void report_failure(const std::exception_ptr& error) noexcept {
  if (is_cancellation(error)) return;
  std::unique_lock lock{routes().mutex};
  if (const auto& sinks = routes().sinks; !sinks.empty()) {
    const bool adopted = std::find(sinks.begin(), sinks.end(), own_sink) != sinks.end();
    (adopted ? own_sink : sinks.back())->take_(error);
    return;
  }
  const auto handler = routes().handler;
  lock.unlock();
  if (!handler) return log_failure("A task failed", error);
  try {
    handler(error);
  } catch (...) {
    log_failure("The exception handler failed", std::current_exception());
  }
}

void keep_first(std::exception_ptr& first, const std::exception_ptr& error) noexcept {
  if (!first || is_cancellation(first)) {
    first = error;
  } else if (!is_cancellation(error)) {
    log_failure("A further failure", error);
  }
}

FailureSink::FailureSink(std::function<void(const std::exception_ptr&)> take)
    : take_(std::move(take)) {
  adopt_thread();
  const std::lock_guard lock{routes().mutex};
  routes().sinks.push_back(this);
}

FailureSink::~FailureSink() {
  const std::lock_guard lock{routes().mutex};
  std::erase(routes().sinks, this);
}

void FailureSink::adopt_thread() const noexcept { own_sink = this; }

}  // namespace detail
}  // namespace mainspring
