#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/dispatch/detail/job.hpp"

namespace mainspring::detail {

/// A block of jobs, laid end to end between `begin` and `end`.
struct Chunk {
  static constexpr std::size_t capacity = 4096 - 2 * job_alignment;

  Chunk* next = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  alignas(job_alignment) std::array<std::byte, capacity> bytes;
};

/// Recycles chunks, so that a steady program allocates none, and frees what a burst left behind
/// once that has lain unused for a moment. Queues spread over several caches.
class alignas(cache_line) ChunkCache {
 public:
  /// One of the process's caches, each in turn.
  [[nodiscard]] static ChunkCache& pick() noexcept;

  [[nodiscard]] Chunk* take();
  void give(Chunk* chunk) noexcept;

 private:
  static void schedule_trim() noexcept;
  static void trim_all();
  /// Frees the unused surplus, counts it in `freed`, and returns whether a surplus is left.
  bool trim(std::size_t& freed) noexcept;

  SpinLock lock_;  // Guards the rest.
  Chunk* free_ = nullptr;
  std::size_t count_ = 0;
  std::size_t unused_ = 0;  // The lowest `count_` since the last trim.
};

}  // namespace mainspring::detail
