#include "dispatch/chunk_cache.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "core/os.hpp"
#include "dispatch/alarms.hpp"

namespace mainspring::detail {
namespace {

constexpr std::size_t always_kept = 64;  // 256 KB in each cache.
constexpr Duration trim_interval = std::chrono::milliseconds{200};

constinit std::array<ChunkCache, 16> caches;
constinit std::atomic<bool> trim_scheduled{false};

}  // namespace

ChunkCache& ChunkCache::pick() noexcept {
  static std::atomic<std::size_t> turn{0};
  return caches[turn++ % caches.size()];
}

Chunk* ChunkCache::take() {
  {
    const std::lock_guard lock{lock_};
    if (Chunk* const chunk = free_) {
      free_ = std::exchange(chunk->next, nullptr);
      unused_ = std::min(unused_, --count_);
      prefetch_to_write(free_);
      return chunk;
    }
  }
  return new Chunk;
}

void ChunkCache::give(Chunk* chunk) noexcept {
  chunk->begin = chunk->end = 0;
  std::unique_lock lock{lock_};
  chunk->next = std::exchange(free_, chunk);
  const bool surplus = ++count_ > always_kept;
  lock.unlock();
  if (surplus && !trim_scheduled) schedule_trim();
}

void ChunkCache::schedule_trim() noexcept {
  if (trim_scheduled.exchange(true)) return;
  try {
    Alarms::instance().call_at(Clock::now() + trim_interval, trim_all);
  } catch (const std::exception&) {
    trim_scheduled = false;  // No thread or memory to do it with. The next chunk tries again.
  }
}

void ChunkCache::trim_all() {
  trim_scheduled = false;
  std::size_t freed = 0;
  bool surplus = false;
  for (ChunkCache& cache : caches) surplus |= cache.trim(freed);
  if (freed > 4 * always_kept) os::release_free_memory();
  if (surplus) schedule_trim();
}

bool ChunkCache::trim(std::size_t& freed) noexcept {
  for (;; ++freed) {
    std::unique_lock lock{lock_};
    if (unused_ <= always_kept) {
      unused_ = count_;
      return count_ > always_kept;
    }
    const Chunk* const chunk = std::exchange(free_, free_->next);
    --count_;
    --unused_;
    lock.unlock();
    delete chunk;
  }
}

}  // namespace mainspring::detail
