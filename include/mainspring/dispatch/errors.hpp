#pragma once

#include <exception>
#include <functional>

#include "mainspring/core/error.hpp"

namespace mainspring {

/// A wait could never end. The message names the cycle.
class DeadlockError : public UsageError {
 public:
  using UsageError::UsageError;
};

/// `sync` was called on a queue whose thread has gone.
class QueueClosed : public Error {
 public:
  using Error::Error;
};

/// Unwinds a coroutine whose scope has stopped or whose queue has closed. It is no failure and
/// no `std::exception`, so a handler for real errors does not catch it by accident.
struct Cancelled {};

/// Sets where a task's exception goes when nothing waits for the task and no application is
/// alive. The default, which an empty `handler` restores, logs it as an error. The handler runs
/// on the thread of the task. Any thread.
void set_exception_handler(std::function<void(std::exception_ptr)> handler);

}  // namespace mainspring
