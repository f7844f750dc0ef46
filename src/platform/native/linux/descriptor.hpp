#pragma once

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "mainspring/core/error.hpp"

namespace mainspring::detail {

/// Owns a file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int number() const noexcept { return number_; }
  /// Throws `PlatformError` if the call that was to make it failed.
  void require_open() const {
    if (number_ < 0) throw PlatformError("No file descriptor is left. Raise the limit.");
  }
  /// Reads and discards all that is there. It must be non-blocking.
  void drain() const noexcept {
    std::array<char, 4096> ignored{};
    while (read(number_, ignored.data(), ignored.size()) > 0) {
    }
  }

 private:
  int number_;
};

/// A descriptor that any thread can make readable, to end another's `poll`.
class Doorbell : public Descriptor {
 public:
  Doorbell() : Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) { require_open(); }
  void ring() const noexcept { eventfd_write(number(), 1); }
};

}  // namespace mainspring::detail
