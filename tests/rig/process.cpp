#include "rig/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

Process::Process(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, fileno(output_), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(errors_), STDERR_FILENO);
  const int failed = posix_spawnp(&id_, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failed != 0) throw std::runtime_error("Cannot start " + command[0]);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
  std::fclose(output_);
  std::fclose(errors_);
}

void Process::signal(int number) const {
  if (status_ < 0) kill(id_, number);
}

int Process::wait(std::chrono::seconds patience) {
  if (status_ >= 0) return status_;
  int status = 0;
  // One that hangs is killed, and so fails its own test and not the whole run.
  const auto limit = std::chrono::steady_clock::now() + patience;
  // A long wait looks seldom, so that it does not disturb a benchmark.
  const auto pause = patience > std::chrono::minutes{1} ? 100'000 : 300;
  while (waitpid(id_, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > limit) signal(SIGKILL);
    std::this_thread::sleep_for(std::chrono::microseconds{pause});
  }
  return status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string Process::read_all(std::FILE* file) {
  std::string text;
  std::array<char, 1 << 16> piece{};
  for (;;) {
    const auto count =
        pread(fileno(file), piece.data(), piece.size(), static_cast<off_t>(text.size()));
    if (count <= 0) return text;
    text.append(piece.data(), static_cast<std::size_t>(count));
  }
}

std::string run_command(std::vector<std::string> command) {
  const std::string name = command[0];
  Process process{std::move(command)};
  if (process.wait() != 0) throw std::runtime_error(name + " failed: " + process.errors());
  return process.output();
}
