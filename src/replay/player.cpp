#include <utility>

#include "mainspring/replay.hpp"
#include "replay/version_1.hpp"

namespace mainspring {
namespace {

class Player final : public FrameSource, public detail::WorkTap {
 public:
  explicit Player(const std::filesystem::path& path)
      : playback_(std::make_shared<detail::Playback>(path)), now_(playback_->header().start) {
    if (playback_->header().version == 1) {
      version_1_.emplace(*playback_);
    } else {
      script = playback_;
    }
  }

  void on_open(WindowId window, WindowState& state) override {
    const WindowState recorded = playback_->first_state(window).value_or(state);
    if (window == 1 && recorded.size != state.size) resized_ = recorded.size;
    state = recorded;
  }

  TimePoint next_frame(Application& app, EventMailbox& live) override {
    const std::optional<TimePoint> next = playback_->next_frame();
    mailbox_ = &live;
    take_live_events(app);
    if (!next) app.quit();
    if (!next || app.options().headless) return TimePoint{};
    shift_ = shift_.value_or(Clock::now() - *next);
    return *next + *shift_;
  }

  void on_frame(Application& app, FrameInput& input) override {
    sift_live_events(app, input.events);
    std::optional<FrameInput> recorded = playback_->take_frame();
    if (!recorded) {  // A frame only for the last picture.
      input.now = now_;
      input.time = time_;
      return;
    }
    input = std::move(*recorded);
    now_ = input.now;
    time_ = input.time;
    if (version_1_) version_1_->pass_time(app, input.now);
    for (Event& event : input.events) {
      const auto* const size = event.get_if<WindowResized>();
      if (size != nullptr && event.window == app.window().id())
        resized_ = {size->width, size->height};
      if (!version_1_ || !event.in(Category::custom)) continue;
      const TimePoint stamp = event.time;
      event = version_1_->next_event(app, [&] { take_live_events(app); });
      event.time = stamp;
    }
    const Size size = std::exchange(resized_, {});
    if (size.width > 0 && size.height > 0) app.window().set_size(size);
  }

  void on_late_pointer(std::uint64_t frame, WindowId window, Point& motion) override {
    motion = playback_->late_pointer(frame, window);
  }

 private:
  /// Of the live input only the user's wish to close the window counts.
  void sift_live_events(Application& app, std::vector<Event>& live) {
    for (Event& event : live) {
      if (event.get_if<WindowClose>() != nullptr && event.window == app.window().id()) app.quit();
      if (version_1_ && event.in(Category::custom)) version_1_->keep(std::move(event));
    }
    live.clear();
  }

  void take_live_events(Application& app) {
    mailbox_->take(live_);
    sift_live_events(app, live_);
  }

  const std::shared_ptr<detail::Playback> playback_;
  std::optional<detail::Version1Work> version_1_;
  TimePoint now_;
  Duration time_{};
  std::optional<Duration> shift_;  // From the recording's clock to ours.
  EventMailbox* mailbox_ = nullptr;
  std::vector<Event> live_;
  Size resized_;  // What the real window should follow.
};

}  // namespace

std::shared_ptr<FrameTap> replay_from(const std::filesystem::path& file) {
  return std::make_shared<Player>(file);
}

}  // namespace mainspring
