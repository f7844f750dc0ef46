#include "mainspring/core/detail/quiet_pipes.hpp"

#include <pthread.h>

#include <cerrno>
#include <csignal>

namespace mainspring::detail {
namespace {

sigset_t only_sigpipe() noexcept {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  return signals;
}

}  // namespace

QuietPipes::QuietPipes() noexcept {
  const sigset_t signals = only_sigpipe();
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  blocked_here_ = sigismember(&before, SIGPIPE) == 0;
}

QuietPipes::~QuietPipes() {
  if (!blocked_here_) return;
  const int reason = errno;
  const sigset_t signals = only_sigpipe();
  sigset_t pending;
  sigpending(&pending);
  if (int taken = 0; sigismember(&pending, SIGPIPE) != 0) sigwait(&signals, &taken);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  errno = reason;
}

}  // namespace mainspring::detail
