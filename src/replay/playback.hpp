#pragma once

#include <deque>
#include <fstream>
#include <mutex>
#include <unordered_map>

#include "replay/files.hpp"
#include "replay/recording_reader.hpp"

namespace mainspring::detail {

/// A recording that is being replayed. It reads a few frames ahead, because late pointers, and the
/// values of other threads, are written after the moment at which a replay needs them. A fault
/// further on waits its turn, so that the frames before it still run. Any thread.
class Playback final : public Script {
 public:
  /// Throws `FileError` for a fault before the first frame.
  explicit Playback(const std::filesystem::path& path);

  [[nodiscard]] const HeaderLine& header() const noexcept { return reader_.header(); }
  [[nodiscard]] std::optional<WindowState> first_state(WindowId window);

  /// When the next frame took its events. Throws if a fault stands in its place.
  [[nodiscard]] std::optional<TimePoint> next_frame();
  /// Takes that frame, and drops any notes before it. `last` says that it is the last.
  [[nodiscard]] std::optional<FrameInput> take_frame();
  [[nodiscard]] Point late_pointer(std::uint64_t frame, WindowId window);

  const Note* peek() override;
  Note take() override;
  bool has_frames() override;
  Duration next_time() override;
  [[nodiscard]] unsigned workers() const noexcept override { return header().workers; }
  std::optional<Note> find_value(std::uint64_t id, bool& later) override;
  std::exception_ptr fault(std::string_view reason) override;

 private:
  // These two need the lock.
  bool read_one();
  void read_ahead();

  const BeingReplayed protected_;
  std::mutex mutex_;  // Guards the rest.
  std::ifstream file_;
  RecordingReader reader_;
  bool has_ended_ = false;
  std::exception_ptr fault_;

  std::deque<std::pair<Note, std::uint64_t>> notes_;  // Each with the number of its line.
  std::deque<FrameInput> frames_;                     // A note stands in for each.
  std::uint64_t line_ = 1;                            // Of the last that was taken.
  std::uint64_t played_ = 0;
  std::optional<TimePoint> origin_;
  Duration time_{};
  std::vector<LatePointerLine> late_pointers_;
  std::unordered_map<std::uint64_t, Note> values_;
};

}  // namespace mainspring::detail
