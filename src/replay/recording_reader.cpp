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
    const HeaderLine header = decode_header(text_);
    version_ = header.version;
    last_frame_.now = last_stamp_ = start_ = header.start;
  } catch (const BadLine& fault) {
    fail(fault.what());
  }
  while ((peeked_ = read_line()) && std::holds_alternative<WindowLine>(*peeked_)) {
    if (windows_.size() == most_windows) fail("there are more than 1024 windows");
    windows_.push_back(std::get<WindowLine>(*peeked_));
    peeked_.reset();
  }
}

void RecordingReader::fail(std::string_view reason) const {
  throw FileError(fmt::format("{}, line {}: {}.", name_, line_number_, reason));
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
  if (peeked_) return std::exchange(peeked_, std::nullopt);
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

bool RecordingReader::read_frame(FrameInput& frame) {
  frame.events.clear();
  while (std::optional<Line> line = read_line()) {
    if (auto* const event = std::get_if<Event>(&*line)) {
      check(*event, frame.events.size());
      frame.events.push_back(std::move(*event));
    } else if (const auto* const end = std::get_if<FrameLine>(&*line)) {
      check(*end);
      frame.now = end->now;
      frame.time = end->time;
      frame.lead = end->lead;
      frame.covered = end->covered;
      frame.period = end->period;
      frame.steps_trail = version_ == 1;
      return true;
    } else if (const auto* const late = std::get_if<LatePointerLine>(&*line)) {
      late_.push_back(*late);
    } else {
      fail("a window's first state must come before all events and frames");
    }
  }
  return false;
}

void RecordingReader::check(const Event& event, std::size_t earlier_in_frame) {
  if (earlier_in_frame == most_events_in_a_frame) fail("a frame has more than 1000000 events");
  if (event.time < std::exchange(last_stamp_, event.time)) {
    fail("time runs backwards: this event is stamped before the one above it");
  }
}

void RecordingReader::check(const FrameLine& frame) {
  const FrameLine before = std::exchange(last_frame_, frame);
  if (frame.now < before.now || frame.time < before.time) {
    fail("time runs backwards: this frame is earlier than the one above it");
  }
  if (frame.now < last_stamp_) fail("time runs backwards: this frame is earlier than its events");
}

}  // namespace mainspring::detail
