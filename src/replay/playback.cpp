#include "replay/playback.hpp"

#include <algorithm>
#include <utility>

#include "mainspring/replay.hpp"

namespace mainspring::detail {
namespace {

/// A thread that wants a value reads no further ahead than this many notes, or values.
constexpr std::size_t farthest_search = 200'000;
constexpr std::size_t most_values_ahead = 1000;

}  // namespace

Playback::Playback(const std::filesystem::path& path)
    : protected_(path), file_(open_for_reading(path)), reader_(file_, quote(path)) {
  read_ahead();
  std::ignore = next_frame();
}

bool Playback::read_one() {
  if (has_ended_) return false;
  std::optional<RecordingReader::Entry> entry;
  try {
    entry = reader_.next();
  } catch (const FileError&) {
    fault_ = std::current_exception();
  }
  if (!entry) {
    has_ended_ = true;
  } else if (auto* const frame = std::get_if<FrameInput>(&*entry)) {
    // A frame may be on another clock than the header, as in a recording of a replay.
    origin_ = origin_.value_or(std::min(frame->now, header().start));
    frames_.push_back(std::move(*frame));
    notes_.emplace_back(Note{NoteKind::frame}, reader_.line_number());
  } else if (auto* const note = std::get_if<Note>(&*entry)) {
    if (note->kind == NoteKind::value && note->origin.id != 0) {
      values_.emplace(std::uint64_t{note->origin.id}, std::move(*note));
    } else {
      notes_.emplace_back(std::move(*note), reader_.line_number());
    }
  } else {
    late_pointers_.push_back(std::get<LatePointerLine>(*entry));
  }
  return !has_ended_;
}

void Playback::read_ahead() {
  while (frames_.size() <= FrameTap::late_pointer_frames && read_one()) {
  }
}

std::optional<WindowState> Playback::first_state(WindowId window) {
  const std::lock_guard lock{mutex_};
  std::optional<WindowState> state;
  for (const WindowLine& line : reader_.windows()) {
    if (line.window == window) state = line.state;
  }
  return state;
}

std::optional<TimePoint> Playback::next_frame() {
  const std::lock_guard lock{mutex_};
  if (!frames_.empty()) return frames_.front().now;
  if (fault_) std::rethrow_exception(fault_);
  return std::nullopt;
}

std::optional<FrameInput> Playback::take_frame() {
  const std::lock_guard lock{mutex_};
  if (frames_.empty()) return std::nullopt;
  while (notes_.front().first.kind != NoteKind::frame) notes_.pop_front();
  line_ = notes_.front().second;
  notes_.pop_front();
  FrameInput frame = std::move(frames_.front());
  frames_.pop_front();
  time_ = frame.now - origin_.value_or(frame.now);

  ++played_;
  std::erase_if(late_pointers_, [&](const LatePointerLine& line) {
    return line.frame + FrameTap::late_pointer_frames < played_;
  });
  read_ahead();
  frame.last = frames_.empty() && !fault_;
  return frame;
}

Point Playback::late_pointer(std::uint64_t frame, WindowId window) {
  const std::lock_guard lock{mutex_};
  for (const LatePointerLine& line : late_pointers_) {
    if (line.frame == frame && line.window == window) return line.motion;
  }
  return {};
}

const Note* Playback::peek() {
  const std::lock_guard lock{mutex_};
  return notes_.empty() ? nullptr : &notes_.front().first;
}

Note Playback::take() {
  const std::lock_guard lock{mutex_};
  Note note = std::move(notes_.front().first);
  line_ = notes_.front().second;
  notes_.pop_front();
  return note;
}

bool Playback::has_frames() {
  const std::lock_guard lock{mutex_};
  return !frames_.empty();
}

Duration Playback::next_time() {
  const std::lock_guard lock{mutex_};
  if (!frames_.empty()) return frames_.front().now - origin_.value_or(TimePoint{});
  const auto* const fields =
      notes_.empty() ? nullptr : std::get_if<Value::List>(&notes_.back().first.value.data);
  for (const Value& field : fields != nullptr ? *fields : Value::List{}) {
    const auto* const after = std::get_if<std::uint64_t>(&field.data);
    if (field.name == "after_ns" && after != nullptr) {
      return time_ + Duration{static_cast<Duration::rep>(std::min(*after, std::uint64_t{1} << 61))};
    }
  }
  return time_;
}

std::optional<Note> Playback::find_value(std::uint64_t id, bool& later) {
  std::unique_lock lock{mutex_};
  while (!values_.contains(id) && notes_.size() < farthest_search &&
         values_.size() < most_values_ahead && read_one()) {
    lock.unlock();  // The frame thread need not wait for the whole search.
    lock.lock();
  }
  later = !has_ended_;
  auto found = values_.extract(id);
  return found ? std::optional{std::move(found.mapped())} : std::nullopt;
}

std::exception_ptr Playback::fault(std::string_view reason) {
  const std::lock_guard lock{mutex_};
  const std::uint64_t line = notes_.empty() ? line_ : notes_.front().second;
  return std::make_exception_ptr(FileError{reader_.complaint(line, reason)});
}

}  // namespace mainspring::detail
