#include "mainspring/platform/quit_signals.hpp"

#include <mutex>
#include <vector>

#include "core/threads.hpp"
#include "mainspring/core/detail/sync.hpp"
#include "platform/signal_handlers.hpp"

namespace mainspring {
namespace {

// A handler may do next to nothing, so it wakes a thread, which makes the calls.
constinit detail::Signal relay_wake;
constinit std::atomic<bool> signalled{false};
constinit std::atomic<Duration::rep> first_ctrl_c{0};

struct Relay {
  void serve() {
    for (;;) {
      relay_wake.wait_until();
      relay_wake.reset();
      const std::lock_guard lock{listeners_mutex};
      if (listeners.empty()) return;
      if (!signalled.exchange(false)) continue;
      for (const auto* listener : listeners) (*listener)();
    }
  }

  std::mutex thread_mutex;  // Guards `thread`. Take it first.
  std::thread thread;
  std::mutex listeners_mutex;
  std::vector<const std::function<void()>*> listeners;
};

Relay& relay() {
  static auto* const instance = new Relay;
  return *instance;
}

}  // namespace

bool os::note_quit_signal(bool ctrl_c) noexcept {
  // Tools such as `timeout` signal the process and then its group. No finger is that fast.
  constexpr Duration echo = std::chrono::milliseconds{20};
  if (ctrl_c) {
    const Duration now = Clock::now().time_since_epoch();
    Duration::rep first = 0;
    if (!first_ctrl_c.compare_exchange_strong(first, now.count()) && now - Duration{first} > echo) {
      return true;
    }
  }
  signalled = true;
  relay_wake.set();
  return false;
}

QuitSignals::QuitSignals(std::function<void()> on_signal) : on_signal_(std::move(on_signal)) {
  const std::scoped_lock locks{relay().thread_mutex, relay().listeners_mutex};
  if (relay().listeners.empty()) {
    signalled = false;
    first_ctrl_c = 0;
    relay().thread = detail::start_thread("signals", [] { relay().serve(); });
    os::install_quit_handlers();
  }
  relay().listeners.push_back(&on_signal_);
}

QuitSignals::~QuitSignals() {
  const std::lock_guard thread_lock{relay().thread_mutex};
  {
    const std::lock_guard lock{relay().listeners_mutex};
    std::erase(relay().listeners, &on_signal_);
    if (!relay().listeners.empty()) return;
  }
  os::remove_quit_handlers();
  relay_wake.set();
  relay().thread.join();
}

}  // namespace mainspring
