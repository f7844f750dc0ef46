#pragma once

// `mainspring::gcd`: for programs that also use libdispatch itself.

#include <memory>

#include "mainspring/dispatch/queue.hpp"

namespace mainspring {

/// While it lives, work that is sent to libdispatch's `dispatch_get_main_queue()` runs on thread 0,
/// with no polling and no `dispatch_main`. Make it a member of the application.
///
/// Construct and destroy it on the process's main thread, with the queue that is served there. It
/// throws `UsageError` anywhere else, or if another is alive.
class GcdBridge {
 public:
  explicit GcdBridge(const Queue& main_queue);
  GcdBridge(const GcdBridge&) = delete;
  GcdBridge& operator=(const GcdBridge&) = delete;
  ~GcdBridge();

 private:
  class Relay;
  std::unique_ptr<Relay> relay_;
};

}  // namespace mainspring
