// random_replays record|replay WORKERS FIRST_SEED COUNT FOLDER
//
// Records random programs, and replays them in another thread mode. The number of workers is fixed
// for a process, so each half is a run of its own.

#include <fstream>
#include <mainspring/replay.hpp>
#include <sstream>

#include "replay/random_run.hpp"

namespace ms = mainspring;
namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t frames = 16;

ms::Options options_for(std::uint64_t mode, std::shared_ptr<ms::FrameTap> tap) {
  return {.window = {.gl = {.api = ms::GlApi::none}},
          .threads = static_cast<ms::Threads>(mode % 3),
          .headless = true,
          .frame_rate = 1000,
          .step_rate = 700,
          .frames = frames,
          .taps = {std::move(tap)}};
}

/// Half of the recorded runs have the planted effect, and the others lack it.
Plant plant_of(std::uint64_t seed, bool as_recorded) {
  return {seed * 7 % frames, static_cast<Plant::Effect>(seed / 2 % 6),
          (seed % 2 == 0) == as_recorded};
}

/// Gives what went wrong, if anything did.
std::string replay(std::uint64_t seed, const fs::path& file, const fs::path& diary) {
  const auto run = [&](bool as_recorded) {
    return run_random_program(seed, options_for(seed + 1 + seed / 3 % 2, ms::replay_from(file)),
                              plant_of(seed, as_recorded));
  };
  std::ostringstream recorded;
  recorded << std::ifstream{diary, std::ios::binary}.rdbuf();
  try {
    if (run(true) != recorded.str()) return "the replay differs, and does not say so";
  } catch (const ms::FileError& error) {
    return error.what();
  }
  try {
    run(false);
  } catch (const ms::FileError& error) {
    const std::string place = fmt::format("in frame {}:", plant_of(seed, false).frame);
    const std::string message = error.what();
    return message.find(place) != std::string::npos ? "" : "not " + place + " " + message;
  }
  return "the planted value was not caught";
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments{argv + 1, argv + argc};
  ms::set_worker_count(static_cast<unsigned>(std::stoul(arguments.at(1))));
  const std::uint64_t first = std::stoull(arguments.at(2));
  const std::uint64_t count = std::stoull(arguments.at(3));
  const fs::path folder = arguments.at(4);
  fs::create_directories(folder);

  std::uint64_t faults = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const fs::path file = folder / fmt::format("{}.jsonl", seed);
    const fs::path diary = folder / fmt::format("{}.txt", seed);
    if (arguments.at(0) == "record") {
      std::ofstream{diary, std::ios::binary}
          << run_random_program(seed, options_for(seed, ms::record_to(file)), plant_of(seed, true));
    } else if (const std::string fault = replay(seed, file, diary); !fault.empty()) {
      fmt::print(stderr, "Seed {}: {}\n", seed, fault);
      ++faults;
    }
  }
  fmt::print("{} of {} programs had a fault.\n", faults, count);
  return faults == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
