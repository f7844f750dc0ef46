#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace mainspring {

/// A pool of buffers that carry a frame's data to its draw. Take one, fill it, and move it into
/// the draw. It comes back when the draw has run or was replaced, so a steady frame allocates
/// nothing. Any thread.
template <class T>
class Snapshots {
  struct Pool {
    std::mutex mutex;  // Guards the rest.
    std::vector<std::unique_ptr<T>> free;
    std::size_t made = 0;
  };

  struct GiveBack {
    void operator()(T* value) const noexcept {
      const std::lock_guard lock{pool->mutex};
      pool->free.emplace_back(value);
    }
    std::shared_ptr<Pool> pool;
  };

 public:
  /// It may outlive the pool.
  using Snapshot = std::unique_ptr<T, GiveBack>;

  /// Never waits for a draw: if none is free, it makes one. A used one has its old contents.
  [[nodiscard]] Snapshot take() const {
    std::unique_lock lock{pool_->mutex};
    if (pool_->free.empty()) {
      pool_->free.reserve(2 * ++pool_->made);  // So that giving back cannot fail.
      lock.unlock();
      return {new T{}, GiveBack{pool_}};
    }
    Snapshot snapshot{pool_->free.back().release(), GiveBack{pool_}};
    pool_->free.pop_back();
    return snapshot;
  }

 private:
  const std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
};

}  // namespace mainspring
