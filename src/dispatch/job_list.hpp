#pragma once

#include <array>
#include <cstdint>
#include <new>
#include <utility>

#include "dispatch/chunk_cache.hpp"

namespace mainspring::detail {

class Tracker;

/// The header of a stored job. Its closure follows it in memory.
class alignas(job_alignment) Job {
 public:
  /// These share a word with the tracker's address, whose low bits are free.
  enum Mark : std::uintptr_t { barrier = 1, awaited = 2 };

  Job(const JobType* type, Tracker* tracker) noexcept
      : type_(type), word_(reinterpret_cast<std::uintptr_t>(tracker)) {}

  [[nodiscard]] Tracker* tracker() const noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the pointer that the constructor stored.
    return reinterpret_cast<Tracker*>(word_ & ~std::uintptr_t{barrier | awaited});
  }
  [[nodiscard]] bool has(Mark mark) const noexcept { return (word_ & mark) != 0; }
  void add(Mark mark) noexcept { word_ |= mark; }

  [[nodiscard]] std::uint32_t size() const noexcept {
    return static_cast<std::uint32_t>(sizeof(Job) + type_->size);
  }
  template <class F>
  [[nodiscard]] F* closure_if() noexcept {
    return type_ == &job_type<F> ? static_cast<F*>(closure()) : nullptr;
  }
  [[nodiscard]] void* closure() noexcept { return this + 1; }

  /// Each of these three ends the life of the closure.
  void run() { type_->run(closure()); }
  void drop() noexcept { type_->destroy(closure()); }
  Job& move_to(void* place) noexcept {
    Job& moved = *::new (place) Job{*this};
    type_->move(closure(), moved.closure());
    drop();
    return moved;
  }

 private:
  const JobType* type_;
  std::uintptr_t word_;
};

/// Room for any one job.
struct JobSlot {
  alignas(job_alignment) std::array<std::byte, sizeof(Job) + largest_inline_job> bytes;
};

/// A first-in, first-out list of jobs, each stored at its own size. It has no lock, holds no
/// memory while empty, and must be empty when it is destroyed.
class JobList {
 public:
  explicit JobList(ChunkCache& cache) noexcept : cache_(&cache) {}
  JobList(const JobList&) = delete;
  JobList& operator=(const JobList&) = delete;

  [[nodiscard]] bool empty() const noexcept { return head_ == nullptr; }
  [[nodiscard]] Job& front() const noexcept { return at(*head_, head_->begin); }

  Job& push(JobRef source, Tracker* tracker) {
    Job& job = *::new (reserve(sizeof(Job) + source.type->size)) Job{source.type, tracker};
    source.type->move(source.closure, job.closure());
    return job;
  }

  /// Forgets the front job, whose closure is already gone.
  void pop() noexcept {
    head_->begin += front().size();
    if (head_->begin == head_->end) cache_->give(unlink_head());
  }

  Job& pop_into(JobSlot& slot) noexcept {
    Job& job = front().move_to(slot.bytes.data());
    pop();
    return job;
  }

  /// Moves the front job of `other` to the back of this list.
  void take_job(JobList& other) {
    other.front().move_to(reserve(other.front().size()));
    other.pop();
  }

  /// Moves the front chunk of `other`, which must have one, to the back of this list.
  void take_chunk(JobList& other) noexcept {
    Chunk* const chunk = other.unlink_head();
    link(chunk, chunk);
  }

  /// Moves all of `other` to the back of this list.
  void append(JobList& other) noexcept {
    if (other.empty()) return;
    link(std::exchange(other.head_, nullptr), std::exchange(other.tail_, nullptr));
  }

  /// Moves all of `other` to the front of this list.
  void prepend(JobList& other) noexcept {
    other.append(*this);
    append(other);
  }

  /// Visits jobs in order until `visit` returns true, and returns whether it did.
  template <class Visit>
  bool any(const Visit& visit) const {
    for (Chunk* chunk = head_; chunk != nullptr; chunk = chunk->next) {
      for (auto offset = chunk->begin; offset < chunk->end; offset += at(*chunk, offset).size()) {
        if (visit(at(*chunk, offset))) return true;
      }
    }
    return false;
  }

 private:
  static Job& at(Chunk& chunk, std::uint32_t offset) noexcept {
    return *std::launder(reinterpret_cast<Job*>(chunk.bytes.data() + offset));
  }

  void* reserve(std::size_t size) {
    if (tail_ == nullptr || tail_->end + size > Chunk::capacity) [[unlikely]] {
      Chunk* const chunk = cache_->take();
      link(chunk, chunk);
    }
    void* const place = tail_->bytes.data() + tail_->end;
    tail_->end += static_cast<std::uint32_t>(size);
    prefetch_to_write(tail_->bytes.data() +
                      std::min<std::size_t>(tail_->end + 256, Chunk::capacity));
    return place;
  }

  void link(Chunk* first, Chunk* last) noexcept {
    (tail_ != nullptr ? tail_->next : head_) = first;
    tail_ = last;
  }

  Chunk* unlink_head() noexcept {
    Chunk* const chunk = head_;
    head_ = std::exchange(chunk->next, nullptr);
    if (head_ == nullptr) tail_ = nullptr;
    return chunk;
  }

  ChunkCache* cache_;
  Chunk* head_ = nullptr;
  Chunk* tail_ = nullptr;
};

}  // namespace mainspring::detail
