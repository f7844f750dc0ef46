#pragma once

#include <string>

struct RandomProgramOptions {
  bool headless = true;
  bool gl = false;
  /// Another thread spins meanwhile. It is for a process that has a single core.
  bool busy = false;
};

/// Runs one seeded program of input floods, resizes, windows that close under workers, layers,
/// tasks of every priority, timers, coroutines, member scopes, saves at detach, and exceptions,
/// from constructors too. It quits at a random moment from a random thread. Returns the promises
/// that the library broke, or nothing.
[[nodiscard]] std::string run_random_program(unsigned seed, RandomProgramOptions options);
