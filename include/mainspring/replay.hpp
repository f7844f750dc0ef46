#pragma once

// `mainspring::replay`: recordings, screenshots and traces.

#include <filesystem>
#include <memory>
#include <string>

#include "mainspring/app/frame_tap.hpp"

namespace mainspring {

/// A file cannot be opened or written, or is not what it should be. The message names the file,
/// and the line if there is one.
class FileError : public Error {
 public:
  using Error::Error;
};

/// A tap for `Options::taps` that writes all that reaches the frame thread to `file`, before it
/// runs. The file holds keystrokes, so only its owner can read it. It is created as the window
/// opens, which throws `FileError` if it cannot be, or is being replayed. A later failure, such as
/// a full disk, is logged and ends only the recording.
[[nodiscard]] std::shared_ptr<FrameTap> record_to(const std::filesystem::path& file);

/// A tap that repeats a recorded run, and quits where that did. It runs at the recorded speed in a
/// window, and at full speed headless. A fault in the file is a `FileError`, here or from `run`
/// when the replay gets to it. So is a run that differs from the recorded one.
[[nodiscard]] std::shared_ptr<FrameTap> replay_from(const std::filesystem::path& file);

/// An event as one line of a recording, with no line end.
[[nodiscard]] std::string to_json(const Event& event);

/// Throws `FileError` if it cannot be written.
void save_png(const Picture& picture, const std::filesystem::path& file);

/// For tests. Gives nothing if no channel of any pixel differs from the PNG in `file` by more than
/// `tolerance`, out of 255. Otherwise it says what differs, and writes the picture to
/// NAME.actual.png and the differing pixels to NAME.difference.png, beside the file. A missing file
/// counts as one that differs. Throws `FileError` if the file is no PNG, or those two cannot be
/// written.
[[nodiscard]] std::string compare_with_png(const Picture& picture,
                                           const std::filesystem::path& file, int tolerance = 0);

/// While it lives, the trace points of every thread go to `file`, in the Chrome trace format that
/// Perfetto opens. Throws `FileError` if it cannot be created, and `UsageError` if another is
/// alive.
class TraceFile {
 public:
  explicit TraceFile(const std::filesystem::path& file);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace mainspring
