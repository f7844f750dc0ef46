#include "dispatch/lineage.hpp"

#include <algorithm>

namespace mainspring::detail {

// Recordings hold these ids, so the arithmetic is part of their format.
std::uint64_t mix_id(std::uint64_t first, std::uint64_t second) noexcept {
  const auto stir = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15U;
    return (bits ^ (bits >> 29)) * 0xD6E8FEB86659FD93U;
  };
  return stir(stir(first + 1) + second) >> 12 | std::uint64_t{1} << 52;
}

std::uint64_t mix_id(std::uint64_t first, std::string_view second) noexcept {
  for (const char byte : second) first = mix_id(first, static_cast<unsigned char>(byte));
  return first;
}

Progress::Progress(List& list, std::uint64_t root, std::uint64_t depth) noexcept
    : list_(list), root_(root), reached_(2 * depth), link_(&list.first) {
  const std::lock_guard lock{list_.lock};
  next_ = std::exchange(list_.first, this);
  if (next_ != nullptr) next_->link_ = &next_;
}

Progress::~Progress() {
  const std::lock_guard lock{list_.lock};
  *link_ = next_;
  if (next_ != nullptr) next_->link_ = link_;
}

Frontier Progress::List::frontier() const {
  Frontier least;
  for (const Progress* work = first; work != nullptr; work = work->next_) {
    std::uint64_t& reached = least.emplace(work->root_, UINT64_MAX).first->second;
    reached = std::min(reached, work->reached_.load());
  }
  return least;
}

Lineage& Lineage::of_frame() {
  static auto* const shared = new Lineage{.role = Role::frame};
  return *shared;
}

Lineage& Lineage::of_library() {
  static auto* const shared = new Lineage{.role = Role::unrecorded};
  return *shared;
}

void Lineage::become(const Lineage& next) noexcept {
  if (!is(Role::task)) return;
  Progress* const progress = current->progress;
  const bool may_be_extra = current->may_be_extra;
  *current = next;
  current->may_be_extra = may_be_extra || next.may_be_extra;
  current->progress = progress;
}

Lineage Lineage::child(std::uint64_t turn) const {
  return {.id = mix_id(id, turn), .depth = depth + 1, .may_be_extra = may_be_extra, .chain = chain};
}

Unrecorded::Unrecorded() noexcept
    : outer_(std::exchange(Lineage::current, &Lineage::of_library())) {}

Unrecorded::~Unrecorded() { Lineage::current = outer_; }

}  // namespace mainspring::detail
