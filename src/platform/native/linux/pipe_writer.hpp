#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "platform/native/linux/descriptor.hpp"

namespace mainspring::detail {

/// Writes texts into other programs' pipes from one thread, each as fast as its reader takes it. A
/// reader that stalls or leaves holds up nobody.
class PipeWriter {
 public:
  /// Throws `PlatformError`.
  PipeWriter();
  PipeWriter(const PipeWriter&) = delete;
  PipeWriter& operator=(const PipeWriter&) = delete;
  /// Readers that are still reading get up to a second more.
  ~PipeWriter();

  /// The pipe is closed after the last byte.
  void send(Descriptor pipe, std::shared_ptr<const std::string> text);

 private:
  struct Transfer {
    Descriptor pipe;
    std::shared_ptr<const std::string> text;
    std::size_t sent = 0;
  };

  void serve();
  /// Returns whether anything happened before the timeout.
  bool take_turn(int timeout_ms);

  Doorbell doorbell_;
  std::atomic<bool> stopping_{false};
  std::mutex mutex_;  // Guards `arrivals_`.
  std::vector<Transfer> arrivals_;
  std::vector<Transfer> transfers_;  // The thread's own.
  std::thread thread_;
};

}  // namespace mainspring::detail
