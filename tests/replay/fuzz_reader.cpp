// A libFuzzer target for the reader of recordings. CONTRIBUTING.md says how to run it.

#include <sstream>

#include "mainspring/events/input.hpp"
#include "mainspring/replay.hpp"
#include "replay/recording_reader.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  namespace detail = mainspring::detail;
  std::istringstream file{std::string{bytes, size}};
  try {
    mainspring::detail::RecordingReader reader{file, "input"};
    mainspring::Input input;
    while (const auto entry = reader.next()) {
      // What was read must print, and must come back the same through the writer.
      if (const auto* const note = std::get_if<detail::Note>(&*entry)) {
        std::string line;
        std::string again;
        append(line, *note);
        append(again, std::get<detail::Note>(detail::decode_line(line, {})));
        if (again != line) std::abort();
      }
      const auto* const frame = std::get_if<mainspring::FrameInput>(&*entry);
      if (frame == nullptr) continue;
      for (const mainspring::Event& event : frame->events) {
        input.apply(event);
        const auto again = std::get<mainspring::Event>(detail::decode_line(to_json(event), {}));
        if (to_string(again) != to_string(event)) std::abort();
      }
    }
  } catch (const detail::BadLine&) {
    return 0;  // The writer's limits are a little tighter than the reader's.
  } catch (const mainspring::FileError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
