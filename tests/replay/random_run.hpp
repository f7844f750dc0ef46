#pragma once

#include <mainspring/mainspring.hpp>

/// An unrecorded value, as a careless program might use one. Two runs get different ones.
struct Plant {
  enum class Effect : std::uint8_t { checksum, task, timer, event, value, quit };
  std::uint64_t frame = 0;
  Effect effect{};
  bool value = false;
};

/// Runs a seeded random program whose background work takes a truly random time. Gives the sequence
/// of its hook calls and of its work on the frame queue.
[[nodiscard]] std::string run_random_program(std::uint64_t seed, mainspring::Options options,
                                             std::optional<Plant> plant);
