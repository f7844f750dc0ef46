#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "replay/format.hpp"

namespace mainspring::detail {

/// Reads a recording of any version in today's terms, in constant memory. A fault is a `FileError`
/// with `name` and the line's number.
class RecordingReader {
 public:
  /// A frame comes with its events.
  using Entry = std::variant<FrameInput, Note, LatePointerLine>;

  /// Reads the header.
  RecordingReader(std::istream& input, std::string name);

  [[nodiscard]] const HeaderLine& header() const noexcept { return header_; }
  /// They are all there once a frame has been read.
  [[nodiscard]] const std::vector<WindowLine>& windows() const noexcept { return windows_; }
  [[nodiscard]] std::uint64_t line_number() const noexcept { return line_number_; }

  /// Gives nothing at the end. Events that follow the last whole frame are left out.
  std::optional<Entry> next();

  /// The message of a `FileError` about a line.
  [[nodiscard]] std::string complaint(std::uint64_t line, std::string_view reason) const;

 private:
  [[noreturn]] void fail(std::string_view reason) const;
  bool read_text();
  std::optional<Line> read_line();
  void add(const WindowLine& window);
  void add(Event event);
  FrameInput end_frame(const FrameLine& frame);

  std::istream& input_;
  const std::string name_;
  std::string text_;
  std::uint64_t line_number_ = 0;

  HeaderLine header_;
  std::vector<WindowLine> windows_;
  std::vector<Event> events_;
  bool has_input_ = false;
  TimePoint last_stamp_{};
  FrameLine last_frame_{};
};

}  // namespace mainspring::detail
