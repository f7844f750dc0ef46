#include "latency/probe.hpp"

#include <epoxy/gl.h>
#include <fmt/format.h>

#include <fstream>

#include "rig/protocol.hpp"

namespace {

const std::array<wl_message, 2> presentation_requests{
    {{"destroy", "", untyped.data()}, {"feedback", "on", untyped.data()}}};
const std::array<wl_message, 1> presentation_events{{{"clock_id", "u", untyped.data()}}};
const std::array<wl_message, 3> feedback_events{{{"sync_output", "o", untyped.data()},
                                                 {"presented", "uuuuuuu", untyped.data()},
                                                 {"discarded", "", untyped.data()}}};
const wl_interface presentation_type =
    describe("wp_presentation", 1, presentation_requests, presentation_events);
const wl_interface feedback_type = describe("wp_presentation_feedback", 1, {}, feedback_events);

}  // namespace

void Probe::attach(wl_display* display, wl_surface* surface) {
  display_ = display;
  queue_ = wl_display_create_queue(display);
  surface_ = static_cast<wl_surface*>(wl_proxy_create_wrapper(surface));
  wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(surface_), queue_);
  // Headless sway offers presentation feedback and never sends it, and KWin 5.27 has none.
  if (kind_ == "wayland" || kind_ == "kwin") return;
  presentation_ = bind_global(display, queue_, presentation_type, 1);
  const auto on_clock = [](const void* clock, void*, std::uint32_t, const wl_message*,
                           wl_argument* arguments) {
    *static_cast<clockid_t*>(const_cast<void*>(clock)) = static_cast<clockid_t>(arguments[0].u);
    return 0;
  };
  wl_proxy_add_dispatcher(presentation_, on_clock, &presentation_clock_, nullptr);
}

ms::TimePoint Probe::update() {
  const ms::TimePoint started = ms::Clock::now();
  if (work_ == "random") {
    work_for(1ms + random_() % 9000 * 1us);
  } else if (work_ == "spikes") {
    work_for(random_() % 100 == 0 ? 12ms : 2ms);
  } else {
    work_for(std::stoi(work_) * 1ms);
  }
  return started;
}

void Probe::mark(Seen seen, ms::TimePoint started) {
  frames_.push_back({seen, started});
  if (frames_.size() == 30) fmt::print(stderr, "ready\n");
  if (on_x11()) return;

  static constexpr wl_callback_listener listener{
      [](void* data, wl_callback* callback, std::uint32_t milliseconds) {
        const auto& [probe, frame] = *static_cast<Request*>(data);
        probe.on_callback(frame, milliseconds);
        wl_callback_destroy(callback);
      }};
  const auto on_feedback = [](const void* data, void* feedback, std::uint32_t event,
                              const wl_message*, wl_argument* arguments) {
    const auto& [probe, frame] = *static_cast<const Request*>(data);
    if (event == 1) probe.on_presented(frame, arguments);
    if (event != 0) wl_proxy_destroy(static_cast<wl_proxy*>(feedback));
    return 0;
  };
  wl_display_dispatch_queue_pending(display_, queue_);
  Request& request = requests_.emplace_back(Request{*this, frames_.size() - 1});
  wl_callback_add_listener(wl_surface_frame(surface_), &listener, &request);
  if (presentation_ == nullptr) return;
  wl_proxy_add_dispatcher(
      wl_proxy_marshal_flags(presentation_, 1, &feedback_type, 1, 0, surface_, nullptr),
      on_feedback, &request, nullptr);
}

void Probe::draw(Seen seen, ms::TimePoint started) {
  mark(seen, started);
  if (program == "pointer") work_for(1ms);
  // Its colour is its number, counted from 1.
  const auto part = [&](int shift) {
    return static_cast<float>(frames_.size() >> shift & 255) / 255;
  };
  glClearColor(part(16), part(8), part(0), 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Probe::on_callback(std::size_t frame, std::uint32_t milliseconds) {
  frames_[frame].called_back = true;
  if (presentation_ != nullptr) return;
  // The compositor cuts our clock to whole milliseconds, in 32 bits.
  const auto now = std::chrono::floor<std::chrono::milliseconds>(ms::Clock::now());
  const std::uint32_t age =
      static_cast<std::uint32_t>(now.time_since_epoch().count()) - milliseconds;
  const ms::TimePoint stamp = now - age * 1ms + 500us;
  // sway stamps a callback as it shows the frame. KWin's stamp is its last presentation.
  if (kind_ != "kwin") {
    frames_[frame].shown = stamp;
  } else if (frame > 0) {
    frames_[frame - 1].shown = stamp;
  }
}

void Probe::on_presented(std::size_t frame, const wl_argument* arguments) {
  const ms::Duration time = arguments[1].u * 1s + arguments[2].u * 1ns;
  frames_[frame].shown = ms::Clock::now() - (read_clock(presentation_clock_) - time);
}

void Probe::wait_for_callback() {
  while (!frames_.back().called_back && wl_display_dispatch_queue(display_, queue_) >= 0) {
  }
}

const std::deque<Probe::Frame>& Probe::frames() {
  wl_display_roundtrip_queue(display_, queue_);
  return frames_;
}

void Probe::read_picture_log() {
  std::ifstream log{secure_getenv("PICTURE_LOG")};
  std::int64_t time = 0;
  for (std::size_t number = 0; log >> number >> time;) {
    if (number - 1 < frames_.size() && !frames_[number - 1].shown) {
      frames_[number - 1].shown = ms::TimePoint{ms::Duration{time}};
    }
  }
}

void Probe::print() {
  if (on_x11()) read_picture_log();
  for (const Frame& frame : frames_) {
    if (!frame.shown) continue;
    fmt::print("{} {} {} {:.3f} {:.3f}\n", frame.seen.presses, frame.seen.settled, frame.seen.steps,
               in_ms(frame.started.time_since_epoch()), in_ms(frame.shown->time_since_epoch()));
  }
  std::fflush(stdout);
}
