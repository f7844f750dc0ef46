#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>

#include "mainspring/app/frame_tap.hpp"
#include "mainspring/dispatch/detail/tape.hpp"

// The lines of a recording, to and from JSON. docs/replay.md describes them.
namespace mainspring::detail {

inline constexpr int format_version = 2;
inline constexpr std::size_t longest_line = 32U << 20U;

struct HeaderLine {
  TimePoint start;
  int version = format_version;
  unsigned workers = 0;
};

struct WindowLine {
  WindowId window = 1;
  WindowState state;
};

/// It follows the events of its frame.
struct FrameLine {
  TimePoint now;
  Duration time;
  Duration lead{};
  bool covered = false;
  Duration period{};
};

/// It follows the line of its frame, and may follow those of the next few.
struct LatePointerLine {
  std::uint64_t frame = 0;
  WindowId window = 1;
  Point motion;
};

using Line = std::variant<WindowLine, Event, FrameLine, LatePointerLine, Note>;

/// What is wrong with a line. The reader adds where it is.
class BadLine : public Error {
 public:
  using Error::Error;
};

/// The line is not even JSON, as is one that a crash cut short.
class BrokenJson : public BadLine {
 public:
  using BadLine::BadLine;
};

[[nodiscard]] std::string encode(const HeaderLine& line);
[[nodiscard]] std::string encode(const WindowLine& line);
[[nodiscard]] std::string encode(const LatePointerLine& line);
// There are many of these two, so they add to `text`, with a line end, and allocate nothing.
void append(std::string& text, const FrameLine& frame);
/// Throws `BadLine` if the reader would refuse its value.
void append(std::string& text, const Note& note);

[[nodiscard]] HeaderLine decode_header(std::string_view text);
/// An event with no stamp gets `stamp`.
[[nodiscard]] Line decode_line(std::string_view text, TimePoint stamp);

}  // namespace mainspring::detail
