#include <mutex>
#include <optional>
#include <utility>

#include "mainspring/core/log.hpp"
#include "mainspring/replay.hpp"
#include "replay/files.hpp"
#include "replay/format.hpp"

namespace mainspring {
namespace {

class Recorder final : public FrameTap {
 public:
  explicit Recorder(std::filesystem::path path) : path_(std::move(path)) {}

  void on_open(WindowId window, WindowState& state) override {
    if (!std::exchange(created_, true)) {
      file_.emplace(path_, detail::OutputFile::Access::owner_only);
    }
    // They wait for the first frame, which tells what clock the header is on.
    windows_.push_back({window, state});
  }

  void on_frame(Application& /*app*/, FrameInput& input) override {
    guarded([&] {
      if (!std::exchange(begun_, true)) add_header(input);
      add_late_pointers();
      for (const Event& event : input.events) add(to_json(event));
      add(encode(
          detail::FrameLine{input.now, input.time, input.lead, input.covered, input.period}));
    });
  }

  void on_late_pointer(std::uint64_t frame, WindowId window, Point& motion) override {
    const std::lock_guard lock{late_mutex_};
    if (motion != Point{}) late_.push_back({frame, window, motion});
  }

  ~Recorder() override {
    guarded([&] { begun_ ? add_late_pointers() : add_header({.now = made_}); });
  }

 private:
  void add_late_pointers() {
    const std::lock_guard lock{late_mutex_};
    for (const auto& line : late_) add(encode(line));
    late_.clear();
  }

  void add_header(const FrameInput& first) {
    const TimePoint first_stamp = first.events.empty() ? first.now : first.events.front().time;
    add(encode(detail::HeaderLine{std::min({made_, first.now, first_stamp})}));
    for (const auto& window : windows_) add(encode(window));
  }

  void add(std::string_view line) {
    if (line.size() > detail::longest_line) throw FileError("An event is larger than 32 MB.");
    lines_.append(line).append("\n");
  }

  /// One write for a whole frame.
  template <class AddLines>
  void guarded(AddLines add_lines) {
    if (!file_) return;
    try {
      lines_.clear();
      add_lines();
      file_->write(lines_);
    } catch (const FileError& error) {
      log::library(log::Level::error, "{} The recording ends here, and the program goes on.",
                   error.what());
      file_.reset();
    }
  }

  const std::filesystem::path path_;
  const TimePoint made_ = Clock::now();
  std::optional<detail::OutputFile> file_;
  std::vector<detail::WindowLine> windows_;
  std::string lines_;
  std::mutex late_mutex_;
  std::vector<detail::LatePointerLine> late_;
  bool created_ = false;
  bool begun_ = false;
};

}  // namespace

std::shared_ptr<FrameTap> record_to(const std::filesystem::path& file) {
  return std::make_shared<Recorder>(file);
}

}  // namespace mainspring
