#pragma once

#include <string>

struct RandomProgramOptions {
  bool headless = true;
  bool gl = false;
};

/// Runs one seeded program of input floods, resizes, windows, layers, tasks, timers, coroutines
/// and exceptions, which quits at a random moment from a random thread. Returns the promises that
/// the library broke, or nothing.
[[nodiscard]] std::string run_random_program(unsigned seed, RandomProgramOptions options);
