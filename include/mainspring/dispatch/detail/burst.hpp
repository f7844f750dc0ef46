#pragma once

namespace mainspring::detail {

/// A member of each coroutine and timer. The allocator keeps their memory once they are freed, so
/// after a burst of them has ended, this asks it to give that back to the system.
class BurstCounted {
 public:
  BurstCounted() noexcept;
  BurstCounted(const BurstCounted&) = delete;
  BurstCounted& operator=(const BurstCounted&) = delete;
  ~BurstCounted();
};

}  // namespace mainspring::detail
