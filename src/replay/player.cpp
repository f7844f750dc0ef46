#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "mainspring/app/application.hpp"
#include "mainspring/dispatch/manual_clock.hpp"
#include "mainspring/replay.hpp"
#include "replay/files.hpp"
#include "replay/recording_reader.hpp"

namespace mainspring {
namespace {

std::ifstream open_for_reading(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (file) return file;
  const std::string reason = std::generic_category().message(errno);
  throw FileError(fmt::format("Cannot read {}: {}.", detail::quote(path), reason));
}

class Player final : public FrameTap {
 public:
  explicit Player(const std::filesystem::path& path)
      : file_(open_for_reading(path)),
        protected_(path),
        reader_(file_, detail::quote(path)),
        clock_(reader_.start()) {
    has_next_ = reader_.read_frame(next_);
  }

  void on_open(WindowId window, WindowState& state) override {
    for (const detail::WindowLine& line : reader_.windows()) {
      if (line.window != window) continue;
      if (window == 1 && line.state.size != state.size) resized_ = line.state.size;
      state = line.state;
    }
  }

  std::optional<TimePoint> next_frame(Application& app) override {
    if (fault_) std::rethrow_exception(fault_);
    if (!has_next_) app.quit();
    if (!has_next_ || app.options().headless) return TimePoint{};
    shift_ = shift_.value_or(Clock::now() - next_.now);
    return next_.now + *shift_;
  }

  void on_frame(Application& app, FrameInput& input) override {
    keep_own_events(app, input.events);
    if (!has_next_) {  // A frame only for the last picture.
      input.now = clock_.now();
      input.time = next_.time;
      return;
    }
    input.now = next_.now;
    input.time = next_.time;
    input.covered = next_.covered;
    merge(app, input.events);
    clock_.advance_to(input.now);

    // A fault further on waits its turn, so that the frames before it still run.
    try {
      has_next_ = reader_.read_frame(next_);
      input.last = !has_next_;
    } catch (const FileError&) {
      fault_ = std::current_exception();
    }
  }

 private:
  /// Of the live events only the program's own count, and the user's wish to close the window.
  void keep_own_events(Application& app, std::vector<Event>& live) {
    own_.clear();
    for (Event& event : live) {
      if (event.get_if<WindowClose>() != nullptr && event.window == app.window().id()) app.quit();
      if (event.in(Category::custom)) own_.push_back(std::move(event));
    }
    live.clear();
  }

  /// A recording marks where each custom event stood, and the program supplies them anew.
  void merge(Application& app, std::vector<Event>& events) {
    auto own = own_.begin();
    for (Event& event : next_.events) {
      const auto* const size = event.get_if<WindowResized>();
      if (size != nullptr && event.window == app.window().id())
        resized_ = {size->width, size->height};
      if (!event.in(Category::custom)) {
        events.push_back(std::move(event));
      } else if (own != own_.end()) {
        events.emplace_back(std::move(*own++)).time = event.time;
      }
    }
    for (; own != own_.end(); ++own) events.emplace_back(std::move(*own)).time = next_.now;

    const Size size = std::exchange(resized_, {});
    if (size.width > 0 && size.height > 0) app.window().set_size(size);
  }

  std::ifstream file_;
  detail::BeingReplayed protected_;
  detail::RecordingReader reader_;
  ManualClock clock_;

  FrameInput next_;
  bool has_next_ = false;
  std::exception_ptr fault_;
  std::optional<Duration> shift_;  // From the recording's clock to ours.
  std::vector<Event> own_;
  Size resized_;  // What the real window should follow.
};

}  // namespace

std::shared_ptr<FrameTap> replay_from(const std::filesystem::path& file) {
  return std::make_shared<Player>(file);
}

}  // namespace mainspring
