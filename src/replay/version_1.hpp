#pragma once

#include <deque>
#include <thread>

#include "mainspring/app/application.hpp"
#include "mainspring/dispatch/manual_clock.hpp"
#include "replay/playback.hpp"

namespace mainspring::detail {

/// A recording of version 1 has no notes of the queues' work. This stands in for them: timers
/// follow the recording's clock, and the program's own events are matched by their order.
class Version1Work {
 public:
  explicit Version1Work(Playback& playback)
      : playback_(playback), clock_(playback.header().start) {}

  void keep(Event own) { own_.push_back(std::move(own)); }

  void pass_time(const Application& app, TimePoint now) {
    clock_.advance_to(now, [&] { app.frame_queue().sync([] {}); });
  }

  /// One that came early has waited for its frame, and a frame waits for one that is late.
  /// `take_live_events` passes new ones to `keep`.
  Event next_event(const Application& app, const std::function<void()>& take_live_events) {
    const TimePoint give_up_at = Clock::now() + std::chrono::seconds{10};
    for (bool first = true; own_.empty(); first = false) {
      if (Clock::now() >= give_up_at) {
        std::rethrow_exception(
            playback_.fault("the frame before this has an event of the program's own, which it has "
                            "not posted in 10 "
                            "seconds. The replay has gone another way than the recorded run"));
      }
      if (!first) std::this_thread::sleep_for(std::chrono::microseconds{100});
      // The work that posts it may pass through any queue of this thread.
      for (const Queue& queue : {app.frame_queue(), app.main_queue(), Queue{app.gl_queue()},
                                 Queue{app.loading_queue()}}) {
        if (queue.is_current()) queue.sync([] {});
      }
      take_live_events();
    }
    Event event = std::move(own_.front());
    own_.pop_front();
    return event;
  }

 private:
  Playback& playback_;
  ManualClock clock_;
  std::deque<Event> own_;
};

}  // namespace mainspring::detail
