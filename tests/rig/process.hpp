#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

/// A child process whose output is kept. It is killed if it outlives this.
class Process {
 public:
  /// The program is looked for on PATH.
  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  /// Its exit status, or 128 plus the signal that ended it.
  int wait(std::chrono::seconds patience = std::chrono::minutes{1});

  /// What it has written so far.
  [[nodiscard]] std::string output() const { return read_all(output_); }
  [[nodiscard]] std::string errors() const { return read_all(errors_); }

 private:
  static std::string read_all(std::FILE* file);

  std::FILE* output_ = std::tmpfile();
  std::FILE* errors_ = std::tmpfile();
  pid_t id_ = 0;
  int status_ = -1;
};

/// Runs a command to its end and returns its output. Throws if it fails.
std::string run_command(std::vector<std::string> command);
