#pragma once

#include <algorithm>
#include <vector>

#include "dispatch/lineage.hpp"

namespace mainspring::detail {

/// The chains that still have work. It is for the frame thread, so that a worker pays no lock for
/// the end of one.
class Chains {
 public:
  /// Roots must grow.
  [[nodiscard]] std::shared_ptr<Chain> add(const Chain& values) {
    if (entries_.size() >= sweep_at_) sweep();
    auto chain = std::make_shared<Chain>(values);
    entries_.emplace_back(chain->root, chain);
    return chain;
  }

  /// Null if it has ended.
  [[nodiscard]] std::shared_ptr<Chain> find(std::uint64_t root) const {
    const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                            [&](const auto& entry) { return entry.first < root; });
    return found != entries_.end() && found->first == root ? found->second.lock() : nullptr;
  }

  [[nodiscard]] std::vector<std::uint64_t> roots() {
    sweep();
    std::vector<std::uint64_t> living(entries_.size());
    std::transform(entries_.begin(), entries_.end(), living.begin(),
                   [](const auto& entry) { return entry.first; });
    return living;
  }

 private:
  void sweep() {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = 2 * entries_.size() + 64;
  }

  std::vector<std::pair<std::uint64_t, std::weak_ptr<Chain>>> entries_;
  std::size_t sweep_at_ = 0;
};

}  // namespace mainspring::detail
