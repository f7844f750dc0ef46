#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/queue.hpp"
#include "mainspring/replay.hpp"
#include "replay/files.hpp"
#include "replay/format.hpp"

namespace mainspring {
namespace {

using detail::NoteKind;

/// The file of a recording. What could be the last thing before a crash is written at once, and the
/// rest goes along with it. Any thread.
class RecordingFile final : public detail::Tape {
 public:
  void create(const std::filesystem::path& path) {
    const std::lock_guard lock{mutex_};
    file_.emplace(path, detail::OutputFile::Access::owner_only);
    lines_ = encode(detail::HeaderLine{.start = Clock::now(), .workers = worker_count()}) + '\n';
  }

  /// `add` appends lines to a string, and returns whether they must be written now.
  template <class Add>
  void add(Add add) noexcept {
    const std::lock_guard lock{mutex_};
    if (!file_) return;
    try {
      if (!add(lines_) && lines_.size() < 1U << 16U) return;
      file_->write(lines_);
      lines_.clear();
    } catch (const detail::BadLine& refusal) {
      give_up(std::string{refusal.what()} + ".");
    } catch (const std::exception& error) {
      give_up(error.what());
    }
  }

  void write(const detail::Note& note) noexcept override {
    add([&](std::string& lines) {
      append(lines, note);
      if (note.kind == NoteKind::run) return is_run_urgent();
      return note.kind == NoteKind::value || note.kind == NoteKind::layers ||
             note.kind == NoteKind::destroy || note.kind == NoteKind::end;
    });
  }

  /// A log's sink may post a task, which would come back here, so the lock must not be held.
  void log_failure() {
    if (!has_failed_ || !has_failed_.exchange(false)) return;
    const detail::Unrecorded own_business;
    log::library(log::Level::error, "{} The recording ends here, and the program goes on.",
                 failure_);
  }

 private:
  /// A write takes longer than many a task, so a burst of tasks shares one.
  bool is_run_urgent() {
    const TimePoint now = Clock::now();
    if (now - burst_began_ > std::chrono::microseconds{200}) burst_began_ = now, runs_in_burst_ = 0;
    return ++runs_in_burst_ <= 4;
  }

  void give_up(std::string_view reason) {
    failure_ = reason;
    has_failed_ = true;
    file_.reset();
  }

  std::string failure_;  // It is written once, before the flag.
  std::atomic<bool> has_failed_{false};
  std::mutex mutex_;  // Guards the rest.
  std::optional<detail::OutputFile> file_;
  std::string lines_;
  TimePoint burst_began_{};
  int runs_in_burst_ = 0;
};

class Recorder final : public FrameTap, public detail::WorkTap {
 public:
  explicit Recorder(std::filesystem::path path) : path_(std::move(path)) { tape = file_; }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override {
    file_->add([&](std::string& lines) { return add_late_pointers(lines), true; });
    file_->log_failure();
  }

  void on_open(WindowId window, WindowState& state) override {
    if (!std::exchange(created_, true)) file_->create(path_);
    file_->add([&](std::string& lines) {
      return add_line(lines, encode(detail::WindowLine{window, state})), true;
    });
  }

  void on_frame(Application& /*app*/, FrameInput& input) override {
    file_->add([&](std::string& lines) {
      add_late_pointers(lines);
      for (const Event& event : input.events) add_line(lines, to_json(event));
      append(lines,
             detail::FrameLine{input.now, input.time, input.lead, input.covered, input.period});
      return true;
    });
    file_->log_failure();
  }

  // Input waits for this call, so it must not wait for the file.
  void on_late_pointer(std::uint64_t frame, WindowId window, Point& motion) override {
    const std::lock_guard lock{late_mutex_};
    if (motion != Point{} && late_.size() < most_waiting) late_.push_back({frame, window, motion});
  }

 private:
  /// Only a recording that has ended lets so many pile up.
  static constexpr std::size_t most_waiting = 1U << 16U;

  static void add_line(std::string& lines, std::string_view line) {
    if (line.size() > detail::longest_line) throw detail::BadLine("An event is larger than 32 MB");
    lines.append(line).push_back('\n');
  }

  void add_late_pointers(std::string& lines) {
    const std::lock_guard lock{late_mutex_};
    for (const auto& line : late_) add_line(lines, encode(line));
    late_.clear();
  }

  const std::filesystem::path path_;
  const std::shared_ptr<RecordingFile> file_ = std::make_shared<RecordingFile>();
  bool created_ = false;
  std::mutex late_mutex_;  // Guards the list.
  std::vector<detail::LatePointerLine> late_;
};

}  // namespace

std::shared_ptr<FrameTap> record_to(const std::filesystem::path& file) {
  return std::make_shared<Recorder>(file);
}

}  // namespace mainspring
