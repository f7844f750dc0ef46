#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "dispatch/job_list.hpp"

namespace mainspring::detail {

/// Carries draws from the frame thread to the GL thread in `split`. The GL thread may start on a
/// frame before it is complete. A complete one that it has not begun is replaced by the next.
class DrawStream {
 public:
  DrawStream() = default;
  DrawStream(const DrawStream&) = delete;
  DrawStream& operator=(const DrawStream&) = delete;
  ~DrawStream();

  // For the frame thread.
  void add(JobRef job);
  /// Completes the frame. With `replace` false, one that waits is kept as well.
  void end_frame(bool replace);

  /// For the GL thread: the next draw in order, or null if there is none yet.
  Job* take(JobSlot& slot) noexcept;

  // For any thread.
  /// Whether a complete frame has not begun.
  [[nodiscard]] bool has_waiting() const noexcept;
  /// Frames are counted from 1. All up to `finished()` have been drawn or replaced.
  [[nodiscard]] std::uint64_t completed() const noexcept;
  [[nodiscard]] std::uint64_t finished() const noexcept;

 private:
  static void drop(JobList& draws) noexcept;

  ChunkCache& cache_ = ChunkCache::pick();
  mutable SpinLock lock_;     // Guards the rest.
  JobList drawing_{cache_};   // What is left of the frame that has begun.
  JobList waiting_{cache_};   // Complete, and not begun.
  JobList building_{cache_};  // Not complete, and not begun.
  std::uint64_t begun_ = 0;   // The number of the frame in `drawing_`.
  std::uint64_t completed_ = 0;
  std::uint64_t finished_ = 0;
};

}  // namespace mainspring::detail
