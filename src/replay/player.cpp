#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <fstream>
#include <mutex>
#include <thread>
#include <utility>

#include "mainspring/app/application.hpp"
#include "mainspring/dispatch/manual_clock.hpp"
#include "mainspring/replay.hpp"
#include "replay/files.hpp"
#include "replay/recording_reader.hpp"

namespace mainspring {
namespace {

constexpr Duration patience = std::chrono::seconds{10};

std::ifstream open_for_reading(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (file) return file;
  const std::string reason = std::generic_category().message(errno);
  throw FileError(fmt::format("Cannot read {}: {}.", detail::quote(path), reason));
}

class Player final : public FrameSource {
 public:
  explicit Player(const std::filesystem::path& path)
      : file_(open_for_reading(path)),
        protected_(path),
        reader_(file_, detail::quote(path)),
        clock_(reader_.start()) {
    read_ahead();
    if (frames_.empty() && fault_) std::rethrow_exception(fault_);
  }

  void on_open(WindowId window, WindowState& state) override {
    for (const detail::WindowLine& line : reader_.windows()) {
      if (line.window != window) continue;
      if (window == 1 && line.state.size != state.size) resized_ = line.state.size;
      state = line.state;
    }
  }

  TimePoint next_frame(Application& app, EventMailbox& live) override {
    if (frames_.empty() && fault_) std::rethrow_exception(fault_);
    mailbox_ = &live;
    take_live_events(app);
    if (frames_.empty()) {
      app.quit();
      return TimePoint{};
    }

    if (app.options().headless) return TimePoint{};
    shift_ = shift_.value_or(Clock::now() - frames_.front().now);
    return frames_.front().now + *shift_;
  }

  void on_frame(Application& app, FrameInput& input) override {
    keep_own_events(app, input.events);
    if (frames_.empty()) {  // A frame only for the last picture.
      input.now = clock_.now();
      input.time = next_.time;
      return;
    }
    next_ = std::move(frames_.front());
    frames_.pop_front();
    input.period = next_.period;
    input.steps_trail = next_.steps_trail;
    input.now = next_.now;
    input.time = next_.time;
    input.lead = next_.lead;
    input.covered = next_.covered;
    clock_.advance_to(input.now, [&] { app.frame_queue().sync([] {}); });
    merge(app, input.events);

    read_ahead();
    input.last = frames_.empty() && !fault_;
    const std::lock_guard lock{late_mutex_};
    ++played_;
    std::erase_if(late_,
                  [&](const auto& line) { return line.frame + late_pointer_frames < played_; });
  }

  void on_late_pointer(std::uint64_t frame, WindowId window, Point& motion) override {
    const std::lock_guard lock{late_mutex_};
    motion = {};
    for (const auto& line : late_) {
      if (line.frame == frame && line.window == window) motion = line.motion;
    }
  }

 private:
  /// A fault further on waits its turn, so that the frames before it still run.
  void read_ahead() {
    try {
      for (FrameInput frame;
           !fault_ && frames_.size() <= late_pointer_frames && reader_.read_frame(frame);) {
        frames_.push_back(frame);
      }
    } catch (const FileError&) {
      fault_ = std::current_exception();
    }
    const std::lock_guard lock{late_mutex_};
    for (const auto& line : reader_.take_late_pointers()) late_.push_back(line);
  }

  /// Of the live events only the program's own count, and the user's wish to close the window.
  void keep_own_events(Application& app, std::vector<Event>& live) {
    for (Event& event : live) {
      if (event.get_if<WindowClose>() != nullptr && event.window == app.window().id()) app.quit();
      if (event.in(Category::custom)) own_.push_back(std::move(event));
    }
    live.clear();
  }

  void take_live_events(Application& app) {
    mailbox_->take(live_);
    keep_own_events(app, live_);
  }

  /// A recording marks where each custom event stood, and the program must post them anew. One that
  /// comes early waits for its frame, and a frame waits for one that is late.
  Event next_own_event(Application& app) {
    const TimePoint give_up_at = Clock::now() + patience;
    for (bool first = true; own_.empty(); first = false) {
      if (Clock::now() >= give_up_at) {
        reader_.fail(
            "this frame has an event of the program's own, which it has not posted in 10 seconds. "
            "The replay has gone another way than the recorded run");
      }
      if (!first) std::this_thread::sleep_for(std::chrono::microseconds{100});
      // The work that posts it may pass through any queue of this thread.
      for (const Queue& queue : {app.frame_queue(), app.main_queue(), Queue{app.gl_queue()},
                                 Queue{app.loading_queue()}}) {
        if (queue.is_current()) queue.sync([] {});
      }
      take_live_events(app);
    }
    Event event = std::move(own_.front());
    own_.pop_front();
    return event;
  }

  void merge(Application& app, std::vector<Event>& events) {
    for (Event& event : next_.events) {
      const auto* const size = event.get_if<WindowResized>();
      if (size != nullptr && event.window == app.window().id())
        resized_ = {size->width, size->height};
      const TimePoint stamp = event.time;
      events.push_back(event.in(Category::custom) ? next_own_event(app) : std::move(event));
      events.back().time = stamp;
    }
    const Size size = std::exchange(resized_, {});
    if (size.width > 0 && size.height > 0) app.window().set_size(size);
  }

  std::ifstream file_;
  detail::BeingReplayed protected_;
  detail::RecordingReader reader_;
  ManualClock clock_;

  FrameInput next_;
  std::deque<FrameInput> frames_;
  std::uint64_t played_ = 0;
  std::mutex late_mutex_;
  std::vector<detail::LatePointerLine> late_;
  std::exception_ptr fault_;
  std::optional<Duration> shift_;  // From the recording's clock to ours.
  EventMailbox* mailbox_ = nullptr;
  std::vector<Event> live_;
  std::deque<Event> own_;

  Size resized_;  // What the real window should follow.
};

}  // namespace

std::shared_ptr<FrameTap> replay_from(const std::filesystem::path& file) {
  return std::make_shared<Player>(file);
}

}  // namespace mainspring
