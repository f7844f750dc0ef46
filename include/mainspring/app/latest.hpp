#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "mainspring/app/application.hpp"

namespace mainspring {

/// Keeps only the newest value of a producer that runs at its own pace, such as a camera, and
/// asks for a frame. Copies share the value. Any thread, also after the application has gone.
template <std::movable T>
class Latest {
 public:
  explicit Latest(const Application& app) : request_frame_(detail::frame_requester(app)) {}

  /// Returns the value that it replaced, if nobody took that, so that its memory can be reused.
  std::optional<T> put(T value) const {
    std::optional<T> replaced = exchange(std::move(value));
    request_frame_();
    return replaced;
  }

  /// The newest value, if one came since the last call.
  [[nodiscard]] std::optional<T> take() const { return exchange(std::nullopt); }

 private:
  struct Shared {
    std::mutex mutex;
    std::optional<T> value;
  };

  std::optional<T> exchange(std::optional<T> value) const {
    const std::lock_guard lock{shared_->mutex};
    return std::exchange(shared_->value, std::move(value));
  }

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::function<void()> request_frame_;
};

}  // namespace mainspring
