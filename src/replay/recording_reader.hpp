#pragma once

#include <istream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "replay/format.hpp"

namespace mainspring::detail {

/// Reads a recording one frame at a time, in constant memory. A fault is a `FileError` with `name`
/// and the line's number.
class RecordingReader {
 public:
  /// Reads up to the first event or frame.
  RecordingReader(std::istream& input, std::string name);

  [[nodiscard]] TimePoint start() const noexcept { return start_; }
  [[nodiscard]] const std::vector<WindowLine>& windows() const noexcept { return windows_; }

  /// Returns false at the end. What follows the last whole frame is left out.
  bool read_frame(FrameInput& frame);

  /// Those that have been read since the last call.
  [[nodiscard]] std::vector<LatePointerLine> take_late_pointers() {
    return std::exchange(late_, {});
  }

  /// Throws `FileError` about the last line that was read.
  [[noreturn]] void fail(std::string_view reason) const;

 private:
  bool read_text();
  std::optional<Line> read_line();
  void check(const Event& event, std::size_t earlier_in_frame);
  void check(const FrameLine& frame);

  std::istream& input_;
  std::string name_;
  std::string text_;
  std::uint64_t line_number_ = 0;
  std::optional<Line> peeked_;

  int version_ = 0;
  TimePoint start_{};
  std::vector<LatePointerLine> late_;
  std::vector<WindowLine> windows_;
  TimePoint last_stamp_{};
  FrameLine last_frame_{};
};

}  // namespace mainspring::detail
