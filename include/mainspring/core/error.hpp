#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace mainspring {

/// The base of every failure that the library throws. The message names the cause and the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The program broke a rule: a bad value, the wrong thread, the wrong moment.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The system refused: no display, no such GL version, no more threads.
class PlatformError : public Error {
 public:
  using Error::Error;
};

/// The message of any exception, also of one that is no `std::exception`.
[[nodiscard]] std::string describe(const std::exception_ptr& error);

}  // namespace mainspring
