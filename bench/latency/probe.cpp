#include "latency/probe.hpp"

#include <epoxy/gl.h>
#include <fmt/format.h>

void Probe::attach(wl_display* display, wl_surface* surface) {
  display_ = display;
  queue_ = wl_display_create_queue(display);
  surface_ = static_cast<wl_surface*>(wl_proxy_create_wrapper(surface));
  wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(surface_), queue_);
}

void Probe::update() {
  if (work_ == "random") return work_for(1ms + random_() % 9000 * 1us);
  if (work_ == "spikes") return work_for(random_() % 100 == 0 ? 12ms : 2ms);
  work_for(std::stoi(work_) * 1ms);
}

void Probe::draw(int presses_seen) {
  static constexpr wl_callback_listener listener{
      [](void* frame, wl_callback* callback, std::uint32_t milliseconds) {
        static_cast<Frame*>(frame)->shown_ms = milliseconds;
        wl_callback_destroy(callback);
      }};
  glClearColor(static_cast<float>(presses_seen % 2), 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  wl_display_dispatch_queue_pending(display_, queue_);
  wl_callback_add_listener(wl_surface_frame(surface_), &listener,
                           &frames_.emplace_back(Frame{presses_seen, {}}));
  if (frames_.size() == 30) fmt::print(stderr, "ready\n");
}

void Probe::wait_for_callback() {
  while (!frames_.back().shown_ms && wl_display_dispatch_queue(display_, queue_) >= 0) {
  }
}

void Probe::print() const {
  for (const Frame& frame : frames_) {
    if (frame.shown_ms) fmt::print("{} {}\n", frame.presses, *frame.shown_ms);
  }
  std::fflush(stdout);
}
