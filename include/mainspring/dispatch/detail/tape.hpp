#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "mainspring/core/detail/value.hpp"
#include "mainspring/core/named_enum.hpp"
#include "mainspring/core/time.hpp"

// How the queues' work gets into a recording and out of it. docs/architecture.md explains it.
namespace mainspring::detail {

MAINSPRING_NAMED_ENUM(Work, std::uint8_t, task, timer, coroutine, sync, event)

/// The identity of a piece of work. It does not depend on timing.
struct Origin {
  std::uint64_t id = 0;
  std::uint64_t root = 0;   ///< Which start on the frame thread it goes back to, or 0 for none,
  std::uint64_t frame = 0;  ///< and the frame of that start.
};

// clang-format off
/// docs/replay.md describes each, as a line of the format.
MAINSPRING_NAMED_ENUM(NoteKind, std::uint8_t,
  start, run, layers, destroy, frame_start, wait, stop, cancel, value, checksum, quit, end, frame)
// clang-format on

/// One thing that the frame thread did, or a value that another thread got.
struct Note {
  NoteKind kind{};
  Work what = Work::task;
  Origin origin{};
  std::string name{};
  Value value{};
  bool failed = false;

  /// The value, or 0 if it is no such number.
  [[nodiscard]] std::uint64_t count() const noexcept {
    const auto* const number = std::get_if<std::uint64_t>(&value.data);
    return number != nullptr ? *number : 0;
  }
};

/// Where a recording's notes go. Any thread.
class Tape {
 public:
  virtual ~Tape() = default;
  virtual void write(const Note& note) noexcept = 0;
};

/// The notes of the recording that is replayed. It is for the frame thread, unless a call says not.
class Script {
 public:
  virtual ~Script() = default;

  /// The next note, which is of the kind `frame` if a frame is next. Null at the end of the file.
  [[nodiscard]] virtual const Note* peek() = 0;
  virtual Note take() = 0;
  [[nodiscard]] virtual bool has_frames() = 0;
  /// How long the recorded run had lasted at the next frame, or else at its end.
  [[nodiscard]] virtual Duration next_time() = 0;

  // For any thread.
  [[nodiscard]] virtual unsigned workers() const noexcept = 0;
  /// Gives the value that another thread got under this id, once. It sets `later` if that may still
  /// lie too far ahead.
  [[nodiscard]] virtual std::optional<Note> find_value(std::uint64_t id, bool& later) = 0;
  /// An error that names the file and the line of the next note.
  [[nodiscard]] virtual std::exception_ptr fault(std::string_view reason) = 0;
};

/// A `FrameTap` that also derives from this follows the queues' work, and not only the input.
struct WorkTap {
  std::shared_ptr<Tape> tape;
  std::shared_ptr<Script> script;
};

struct Lineage;

/// While it lives, what this thread posts is the library's own business, and no part of a
/// recording. So a recording does not depend on the platform, the thread mode or the library's
/// version.
class Unrecorded {
 public:
  Unrecorded() noexcept;
  Unrecorded(const Unrecorded&) = delete;
  Unrecorded& operator=(const Unrecorded&) = delete;
  ~Unrecorded();

 private:
  Lineage* outer_;
};

}  // namespace mainspring::detail
