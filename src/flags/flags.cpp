#include "mainspring/flags.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "mainspring/replay.hpp"

namespace mainspring {
namespace {

struct Standard {
  void apply(Options& options) const {
    options.threads = from_name<Threads>(threads).value_or(options.threads);
    if (fps) options.frame_rate = fps;
    if (frames) options.frames = *frames;
    options.window.vsync = options.window.vsync && !no_vsync;
    options.on_demand = options.on_demand || on_demand;
    options.headless = options.headless || headless;
    if (headless) options.platform = nullptr;
    // No input can come, so those frames would never be asked for.
    if (options.headless && frames) options.on_demand = false;
    options.log_statistics = options.log_statistics || statistics;
    // The replay comes first: the others must not write over it, and a recording must see it.
    if (!replay.empty()) options.taps.push_back(replay_from(replay));
    if (!record.empty()) options.taps.push_back(record_to(record));
    if (!trace.empty()) options.keep_alive.push_back(std::make_shared<TraceFile>(trace));
    if (screenshot.empty()) return;
    options.last_picture = [file = screenshot](const Picture& picture) { save_png(picture, file); };
  }

  int workers = static_cast<int>(worker_count());
  std::string threads;
  std::optional<double> fps;
  std::optional<std::int64_t> frames;
  bool no_vsync = false, on_demand = false, headless = false, statistics = false;
  std::filesystem::path record, replay, screenshot, trace;
};

}  // namespace

struct Flags::Parser {
  CLI::App app;
  Standard standard;
};

Flags::Flags(const std::string& description) : parser_(std::make_unique<Parser>()) {
  CLI::App& app = parser_->app;
  Standard& flags = parser_->standard;
  app.description(description);

  const auto modes = names_of<Threads>();
  app.add_option("--threads", flags.threads, "Which threads run the hooks and the draws")
      ->check(CLI::IsMember(std::vector<std::string>(modes.begin(), modes.end())));
  const auto set_fps = [&flags](double fps) {
    if (fps != 0 && !(fps >= 1e-3 && fps <= 1e6)) {
      throw CLI::ValidationError("--fps", "use 0.001 to 1000000, or 0 for no limit");
    }
    flags.fps = fps;
  };
  app.add_option_function<double>("--fps", set_fps, "The most frames a second, 0 for no limit")
      ->check(CLI::Number.description(""));
  add("--no-vsync", flags.no_vsync, "Do not wait for the display");
  add("--on-demand", flags.on_demand, "Run a frame only when something happens");
  app.add_option("--frames", flags.frames, "Quit after this many frames")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1'000'000'000'000}).description(""));
  add("--headless", flags.headless, "Use no display, and draw off screen");
  add("--record", flags.record, "Record the input, keystrokes included, to this file");
  add("--replay", flags.replay, "Take the input from this recording");
  add("--screenshot", flags.screenshot, "Save the last frame to this PNG file");
  add("--trace", flags.trace, "Write a trace for Perfetto to this file");
  add("--workers", flags.workers, 1, 256, "Worker threads of each priority");
  add("--stats", flags.statistics, "Log the frame statistics at the end");
}

Flags::~Flags() = default;

Flags& Flags::add(const std::string& name, bool& value, const std::string& help) {
  parser_->app.add_flag(name, value, help);
  return *this;
}

Flags& Flags::add(const std::string& name, int& value, int least, int most,
                  const std::string& help) {
  parser_->app.add_option(name, value, help)
      ->type_name("N")
      ->check(
          CLI::Range(least, most).description(std::to_string(least) + ".." + std::to_string(most)))
      ->capture_default_str();
  return *this;
}

Flags& Flags::add(const std::string& name, std::filesystem::path& value, const std::string& help) {
  const auto set = [name, &value](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name, "the path is empty");
    value = std::u8string(text.begin(), text.end());
  };
  parser_->app.add_option_function<std::string>(name, set, help)->type_name("PATH");
  return *this;
}

std::function<void(Options&)> Flags::parse(Arguments arguments) {
  try {
    parser_->app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    std::fputs(parser_->app.help().c_str(), stdout);
    throw Exit{0};
  } catch (const CLI::ParseError& error) {
    std::string line = error.what();
    std::replace_if(
        line.begin(), line.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    std::fprintf(stderr, "%s. See --help.\n", line.c_str());
    throw Exit{2};
  }
  const auto workers = static_cast<unsigned>(parser_->standard.workers);
  if (workers != worker_count()) set_worker_count(workers);
  return [flags = parser_->standard](Options& options) { flags.apply(options); };
}

}  // namespace mainspring
