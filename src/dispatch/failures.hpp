#pragma once

#include <exception>
#include <functional>

namespace mainspring::detail {

[[nodiscard]] bool is_cancellation(const std::exception_ptr& error) noexcept;

/// Hands an exception that nobody waits for to a `FailureSink`, else to the program's handler.
void report_failure(const std::exception_ptr& error) noexcept;

/// Only one exception can be rethrown. This keeps the first in `first`, and logs the others.
void keep_first(std::exception_ptr& first, const std::exception_ptr& error) noexcept;

/// Takes reported failures while it lives: those of the threads that it adopted, and, if it is
/// the newest sink, those of all threads that have none.
class FailureSink {
 public:
  /// Adopts the calling thread. `take` runs under a lock, so it must be brief.
  explicit FailureSink(std::function<void(const std::exception_ptr&)> take);
  FailureSink(const FailureSink&) = delete;
  FailureSink& operator=(const FailureSink&) = delete;
  ~FailureSink();

  void adopt_thread() const noexcept;

  /// No other sink ever has the same.
  [[nodiscard]] unsigned number() const noexcept { return number_; }
  /// That of the sink which last adopted the calling thread, or 0.
  [[nodiscard]] static unsigned number_of_thread() noexcept;

 private:
  friend void report_failure(const std::exception_ptr& error) noexcept;
  std::function<void(const std::exception_ptr&)> take_;
  const unsigned number_;
};

}  // namespace mainspring::detail
