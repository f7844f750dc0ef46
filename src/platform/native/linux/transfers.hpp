#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "mainspring/dispatch/scope.hpp"
#include "platform/native/native.hpp"

namespace mainspring::detail {

inline constexpr std::size_t largest_transfer = 16U << 20U;
inline constexpr Duration transfer_timeout = std::chrono::milliseconds{2500};
/// How many pastes of our text may be under way. Beyond it the oldest is taken to be abandoned.
inline constexpr std::size_t most_pastes = 32;

/// The limits of one read from another program: of its clipboard, or of what it has dropped.
class TransferLimits {
 public:
  TransferLimits(std::stop_token first, std::stop_token second)
      : first_(std::move(first)), second_(std::move(second)) {}

  /// Waits a little for `descriptor` to become readable.
  static void wait_for(int descriptor) noexcept;
  /// Throws `PlatformError` if the read must end, now that it has `size` bytes.
  void check(std::size_t size = 0) const;

 private:
  TimePoint deadline_ = Clock::now() + transfer_timeout;
  std::stop_token first_, second_;
};

/// Runs such reads off thread 0, so that the other program can hold up nothing else. Its destructor
/// cuts them short.
class Transfers {
 public:
  explicit Transfers(const NativeSystem::Toolkit& toolkit) : toolkit_(toolkit) {}

  /// It gives the text, or throws `PlatformError`.
  using Read = std::function<std::string(const TransferLimits&)>;

  /// Answers come in the order of the calls.
  void read_clipboard(Read read, std::function<void(ClipboardText)> answer,
                      const std::stop_token& stop);
  /// The text is a `text/uri-list`. A failure is logged.
  void read_drop(Read read, std::uintptr_t window) const;

 private:
  const NativeSystem::Toolkit& toolkit_;
  std::optional<Queue> clipboard_reads_;  // From the first read on, since it starts a thread.
  Scope scope_;
};

}  // namespace mainspring::detail
