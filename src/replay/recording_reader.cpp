#include "replay/recording_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "mainspring/replay.hpp"

namespace mainspring::detail {
namespace {

constexpr std::size_t most_windows = 1024;
constexpr std::size_t most_events_in_a_frame = 1'000'000;

}  // namespace

RecordingReader::RecordingReader(std::istream& input, std::string name)
    : input_(input), name_(std::move(name)) {
  try {
    if (!read_text()) throw BadLine("the file is empty, so it is not a Mainspring recording");
    header_ = decode_header(text_);
  } catch (const BadLine& fault) {
    fail(fault.what());
  }
  if (header_.version == 1) last_frame_.now = last_stamp_ = header_.start;
}

std::string RecordingReader::complaint(std::uint64_t line, std::string_view reason) const {
  return fmt::format("{}, line {}: {}.", name_, line, reason);
}

void RecordingReader::fail(std::string_view reason) const {
  throw FileError(complaint(line_number_, reason));
}

/// The next line that is not blank. It stops at the limit, which `std::getline` would not.
bool RecordingReader::read_text() {
  do {
    text_.clear();
    ++line_number_;
    for (bool more = true; more;) {
      std::array<char, 4096> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      input_.getline(piece.data(), piece.size());
      if (input_.bad()) fail("it cannot be read");
      more = input_.fail() && !input_.eof();
      text_.append(piece.data(), static_cast<std::size_t>(input_.gcount()));
      if (input_.good()) text_.pop_back();
      if (more) input_.clear();
      if (text_.size() > longest_line) fail("it is longer than 32 MB");
    }
    if (line_number_ == 1 && text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    if (text_.find_first_not_of(" \t\r") != std::string::npos) return true;
  } while (!input_.eof());
  return false;
}

std::optional<Line> RecordingReader::read_line() {
  if (input_.eof() || !read_text()) return std::nullopt;
  try {
    return decode_line(text_, std::max(last_stamp_, last_frame_.now));
  } catch (const BrokenJson& fault) {
    if (input_.eof()) return std::nullopt;  // It has no line end, so a crash cut it short.
    fail(fault.what());
  } catch (const BadLine& fault) {
    fail(fault.what());
  }
}

std::optional<RecordingReader::Entry> RecordingReader::next() {
  while (std::optional<Line> line = read_line()) {
    if (auto* const event = std::get_if<Event>(&*line)) {
      add(std::move(*event));
    } else if (const auto* const window = std::get_if<WindowLine>(&*line)) {
      add(*window);
    } else if (const auto* const frame = std::get_if<FrameLine>(&*line)) {
      return end_frame(*frame);
    } else if (header_.version == 1) {
      fail("version 1 has no such type");
    } else if (auto* const note = std::get_if<Note>(&*line)) {
      return std::move(*note);
    } else {
      return std::get<LatePointerLine>(*line);
    }
  }
  return std::nullopt;
}

void RecordingReader::add(const WindowLine& window) {
  if (has_input_) fail("a window's first state must come before all events and frames");
  if (windows_.size() == most_windows) fail("there are more than 1024 windows");
  windows_.push_back(window);
}

void RecordingReader::add(Event event) {
  has_input_ = true;
  if (events_.size() == most_events_in_a_frame) fail("a frame has more than 1000000 events");
  if (event.time < std::exchange(last_stamp_, event.time)) {
    fail("time runs backwards: this event is stamped before the one above it");
  }
  events_.push_back(std::move(event));
}

FrameInput RecordingReader::end_frame(const FrameLine& frame) {
  has_input_ = true;
  const FrameLine before = std::exchange(last_frame_, frame);
  if (frame.now < before.now || frame.time < before.time) {
    fail("time runs backwards: this frame is earlier than the one above it");
  }
  if (frame.now < last_stamp_) fail("time runs backwards: this frame is earlier than its events");
  return {.now = frame.now,
          .time = frame.time,
          .lead = frame.lead,
          .covered = frame.covered,
          .events = std::exchange(events_, {}),
          .period = frame.period,
          .steps_trail = header_.version == 1};
}

}  // namespace mainspring::detail
