#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

#include "mainspring/core/thread.hpp"
#include "mainspring/gcd.hpp"

// libdispatch exports these for CoreFoundation's run loop, and declares them in no public header.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int _dispatch_get_main_queue_handle_4CF();
extern "C" void _dispatch_main_queue_callback_4CF(void* message);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace mainspring {
namespace {

constinit bool alive = false;  // Only the main thread touches it.

}  // namespace

/// GLFW cannot wait on a descriptor, so a thread does, and posts to the main queue.
class GcdBridge::Relay {
 public:
  explicit Relay(const Queue& main_queue) : main_queue_(main_queue) {
    if (stop_ < 0) throw PlatformError("No file descriptor is left. Raise the limit.");
    try {
      thread_ = std::thread{[this] { relay(); }};
    } catch (...) {
      close(stop_);
      throw;
    }
  }

  ~Relay() {
    eventfd_write(stop_, 1);
    thread_.join();
    close(stop_);
  }

 private:
  void relay() {
    set_thread_name("gcd");
    post_drain();  // For what was sent before us.
    std::array<pollfd, 2> watched{{{work_, POLLIN, 0}, {stop_, POLLIN, 0}}};
    while (watched[1].revents == 0) {
      if (poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents == 0) continue;
      eventfd_t count = 0;
      eventfd_read(work_, &count);
      post_drain();
    }
  }

  // As cleanup, because a task that shutdown waits for may be in a dispatch_sync to thread 0.
  void post_drain() {
    if (posted_->exchange(true)) return;
    main_queue_.cleanup([posted = posted_] {
      *posted = false;
      _dispatch_main_queue_callback_4CF(nullptr);
    });
  }

  const Queue main_queue_;
  const int work_ = _dispatch_get_main_queue_handle_4CF();
  const int stop_ = eventfd(0, EFD_CLOEXEC);
  const std::shared_ptr<std::atomic<bool>> posted_ = std::make_shared<std::atomic<bool>>(false);
  std::thread thread_;
};

GcdBridge::GcdBridge(const Queue& main_queue) {
  if (gettid() != getpid() || !main_queue.is_current()) {
    throw UsageError(
        "libdispatch's main queue belongs to the process's main thread. Make the GcdBridge there, "
        "from main_queue().");
  }
  if (alive) throw UsageError("A GcdBridge is alive already, and one is enough.");
  relay_ = std::make_unique<Relay>(main_queue);
  alive = true;
}

GcdBridge::~GcdBridge() { alive = false; }

}  // namespace mainspring
