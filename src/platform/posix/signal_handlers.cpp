#include "platform/signal_handlers.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace mainspring::os {
namespace {

struct Replaced {
  int number;
  struct sigaction before {};
};

std::array<Replaced, 2> replaced{{{SIGINT}, {SIGTERM}}};

void on_signal(int number) {
  const int saved = errno;
  if (note_quit_signal(number == SIGINT)) {
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, forced_exit_message.data(), forced_exit_message.size());
    // Dying of the signal, and not by exit, tells a shell to stop its script too.
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  errno = saved;
}

}  // namespace

void install_quit_handlers() noexcept {
  for (Replaced& signal : replaced) {
    sigaction(signal.number, nullptr, &signal.before);
    if (signal.before.sa_handler != SIG_DFL && signal.before.sa_handler != SIG_IGN) continue;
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
