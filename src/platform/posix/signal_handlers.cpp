#include "platform/signal_handlers.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

namespace mainspring::os {
namespace {

struct Replaced {
  int number;
  struct sigaction before {};
};

std::array<Replaced, 3> replaced{{{SIGINT}, {SIGTERM}, {SIGHUP}}};
std::atomic<pid_t> installed_by{0};

// A shell starts a background job with SIGINT ignored, which is no wish of the program's.
const bool started_ignoring_sigint = [] {
  struct sigaction inherited {};
  sigaction(SIGINT, nullptr, &inherited);
  return inherited.sa_handler == SIG_IGN;
}();

// Dying of the signal, and not by exit, tells a shell to stop its script too.
void die_of(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_signal(int number) {
  if (getpid() != installed_by) return die_of(number);  // A forked child has no application.
  const int saved = errno;
  if (note_quit_signal(number == SIGINT)) {
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, forced_exit_message.data(), forced_exit_message.size());
    die_of(number);
  }
  errno = saved;
}

}  // namespace

void install_quit_handlers() noexcept {
  installed_by = getpid();
  for (Replaced& signal : replaced) {
    sigaction(signal.number, nullptr, &signal.before);
    const auto unchosen = signal.number == SIGINT && started_ignoring_sigint ? SIG_IGN : SIG_DFL;
    if (signal.before.sa_handler != SIG_DFL && signal.before.sa_handler != unchosen) continue;
    struct sigaction ours {};
    ours.sa_handler = on_signal;
    ours.sa_flags = SA_RESTART;
    sigaction(signal.number, &ours, nullptr);
  }
}

void remove_quit_handlers() noexcept {
  for (const Replaced& signal : replaced) {
    struct sigaction current {};
    sigaction(signal.number, nullptr, &current);
    if (current.sa_handler == on_signal) sigaction(signal.number, &signal.before, nullptr);
  }
}

}  // namespace mainspring::os
