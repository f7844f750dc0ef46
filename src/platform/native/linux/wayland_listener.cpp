#include "platform/native/linux/wayland_listener.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>

#include "core/os.hpp"
#include "core/threads.hpp"

namespace mainspring::detail {

WaylandListener::WaylandListener(wl_display* display, std::shared_ptr<Wakeup> thread_0)
    : display_(display),
      thread_0_(std::move(thread_0)),
      devices_(access("/dev/input", R_OK) == 0 ? inotify_init1(IN_CLOEXEC | IN_NONBLOCK) : -1),
      queue_(wl_display_create_queue(display)) {
  inotify_add_watch(devices_.number(), "/dev/input", IN_CREATE | IN_ATTRIB);
  try {
    thread_ = start_thread("wayland", [this] { listen(); });
  } catch (...) {
    wl_event_queue_destroy(queue_);
    throw;
  }
}

WaylandListener::~WaylandListener() {
  stopping_ = true;
  wake_.ring();
  thread_.join();
  wl_event_queue_destroy(queue_);
}

void WaylandListener::expect_callback() noexcept {
  if (expected_++ == 0) wake_.ring();
}

bool WaylandListener::begin_read() {
  const std::lock_guard lock{mutex_};
  while (wl_display_dispatch_queue_pending(display_, queue_) >= 0 && expected_ > 0) {
    if (wl_display_prepare_read_queue(display_, queue_) == 0) return true;
  }
  return false;
}

void WaylandListener::listen() {
  os::make_thread_punctual();
  while (!stopping_) {
    // Every thread that prepares to read must be there for the read, so we do it only if we must.
    const bool reading = begin_read();
    std::array<pollfd, 3> watched{{{reading ? wl_display_get_fd(display_) : -1, POLLIN, 0},
                                   {wake_.number(), POLLIN, 0},
                                   {devices_.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), -1);
    if (watched[0].revents != 0) {
      wl_display_read_events(display_);
    } else if (reading) {
      wl_display_cancel_read(display_);
    }
    if (watched[1].revents != 0) wake_.drain();
    if (watched[2].revents != 0) {
      devices_.drain();
      thread_0_->notify();
    }
  }
}

}  // namespace mainspring::detail
