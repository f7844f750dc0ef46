#include "dispatch/failures.hpp"

#include <algorithm>
#include <atomic>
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

constinit std::atomic<unsigned> sinks_made{0};
constinit thread_local unsigned own_sink = 0;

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
    const auto own = std::find_if(sinks.begin(), sinks.end(), [](const FailureSink* sink) {
      return sink->number() == own_sink;
    });
    (own != sinks.end() ? *own : sinks.back())->take_(error);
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
    : take_(std::move(take)), number_(++sinks_made) {
  adopt_thread();
  const std::lock_guard lock{routes().mutex};
  routes().sinks.push_back(this);
}

FailureSink::~FailureSink() {
  const std::lock_guard lock{routes().mutex};
  std::erase(routes().sinks, this);
}

void FailureSink::adopt_thread() const noexcept { own_sink = number_; }

unsigned FailureSink::number_of_thread() noexcept { return own_sink; }

}  // namespace detail
}  // namespace mainspring
