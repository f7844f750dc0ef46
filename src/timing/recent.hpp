#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "mainspring/core/time.hpp"
#include "mainspring/timing/statistics.hpp"

namespace mainspring::detail {

/// The last `capacity` durations.
template <std::size_t capacity>
class Recent {
 public:
  void add(Duration sample) noexcept { samples_[added_++ % capacity] = sample; }
  void clear() noexcept { added_ = 0; }

  [[nodiscard]] std::size_t size() const noexcept { return std::min(added_, capacity); }
  [[nodiscard]] bool full() const noexcept { return added_ >= capacity; }
  [[nodiscard]] const Duration* begin() const noexcept { return samples_.data(); }
  [[nodiscard]] const Duration* end() const noexcept { return samples_.data() + size(); }

  /// The sample that has `above` larger ones, or the smallest. Zero if there are none.
  [[nodiscard]] Duration from_top(std::size_t above) const noexcept {
    if (size() == 0) return {};
    auto copy = samples_;
    Duration* const wanted = copy.data() + std::min(above, size() - 1);
    std::nth_element(copy.data(), wanted, copy.data() + size(), std::greater{});
    return *wanted;
  }
  [[nodiscard]] Duration least() const noexcept { return from_top(capacity); }
  [[nodiscard]] Duration median() const noexcept { return from_top(size() / 2); }

  [[nodiscard]] Percentiles percentiles() const noexcept {
    if (size() == 0) return {};
    return {samples_[(added_ - 1) % capacity],
            median(),
            from_top(size() / 20),
            from_top(size() / 100),
            from_top(0),
            size()};
  }

 private:
  std::array<Duration, capacity> samples_{};
  std::size_t added_ = 0;
};

}  // namespace mainspring::detail
