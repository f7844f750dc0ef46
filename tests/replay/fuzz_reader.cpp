// A libFuzzer target for the reader of recordings. CONTRIBUTING.md says how to run it.

#include <sstream>

#include "mainspring/events/input.hpp"
#include "mainspring/replay.hpp"
#include "replay/recording_reader.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  std::istringstream file{std::string{bytes, size}};
  try {
    mainspring::detail::RecordingReader reader{file, "input"};
    mainspring::Input input;
    for (mainspring::FrameInput frame; reader.read_frame(frame);) {
      for (const mainspring::Event& event : frame.events) {
        input.apply(event);
        // What was read must print, and must come back the same through the writer.
        const std::string line = to_json(event);
        const auto again = std::get<mainspring::Event>(mainspring::detail::decode_line(line, {}));
        if (to_string(again) != to_string(event)) std::abort();
      }
    }
  } catch (const mainspring::FileError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
