#pragma once

namespace mainspring::detail {

/// While it lives, a write by this thread to a pipe that has closed fails, and raises no SIGPIPE.
/// What the program does with that signal elsewhere stays as it is.
class QuietPipes {
 public:
  QuietPipes() noexcept;
  QuietPipes(const QuietPipes&) = delete;
  QuietPipes& operator=(const QuietPipes&) = delete;
  ~QuietPipes();  // NOLINT(performance-trivially-destructible): not on every system.

 private:
  [[maybe_unused]] bool blocked_here_ = false;
};

}  // namespace mainspring::detail
