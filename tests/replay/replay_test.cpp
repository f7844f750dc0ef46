#include <png.h>

#include <fstream>
#include <mainspring/replay.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "replay/in_folder.hpp"
#include "replay/recording_reader.hpp"

namespace {

namespace fs = std::filesystem;

const std::string version_1 = read_file(TESTS_FOLDER "/replay/version_1.jsonl");

std::vector<ms::FrameInput> frames_of(const std::string& text) {
  std::istringstream input{text};
  ms::detail::RecordingReader reader{input, ""};
  std::vector<ms::FrameInput> frames;
  while (const auto entry = reader.next()) {
    if (const auto* const frame = std::get_if<ms::FrameInput>(&*entry)) frames.push_back(*frame);
  }
  return frames;
}

/// Writes down all that its hooks can see.
class Diarist final : public ms::Application {
 public:
  explicit Diarist(ms::Options options) : Application(std::move(options)) {}

  std::string diary;
  std::function<void(ms::Frame&)> update = [](ms::Frame&) {};

 private:
  void on_attach() override {
    scope().async(ms::global_queue(), [this] { post_event(1); });
    read_clipboard(
        [this](const ms::ClipboardText& read) { diary += "clipboard " + read.text + "\n"; });
  }
  void on_event(ms::Event& event) override {
    diary += fmt::format("{} {} {}\n", event.time.time_since_epoch().count(), event.window, event);
  }
  void on_step(ms::Step& step) override {
    diary += fmt::format("step {} {}\n", step.index(), step.input().presses(ms::Key::w));
  }
  void on_update(ms::Frame& frame) override {
    diary += fmt::format("frame {} {} {} {} {}\n", frame.index(), frame.time().count(),
                         frame.visible(), window().framebuffer_size().width, frame.interpolation());
    diary += fmt::format("shown {}\n", frame.display_time().time_since_epoch().count());
    update(frame);
  }
};

class Files : public InFolder {
 protected:
  /// The diary of replaying `text`, and then the error if there is one.
  std::string replay(const std::string& text) {
    std::ofstream{file, std::ios::binary} << text;
    std::string diary;
    try {
      Diarist app{with({ms::replay_from(file)})};
      app.update = [&](ms::Frame&) { diary = app.diary; };
      app.run();
    } catch (const ms::FileError& error) {
      diary += error.what();
    }
    return diary;
  }
};

class Replay : public Files {};
IN_EVERY_MODE(Replay);

TEST_P(Replay, GivesTheSameHookCallsInEveryModeWhateverTheLiveInput) {
  const auto run = [&](ms::Options options, bool disturbed) {
    options.step_rate = 5000;
    Diarist app{std::move(options)};
    std::shared_ptr<ms::Window> second;
    app.update = [&](ms::Frame& frame) {
      if (frame.index() == 3) second = app.open_window(plain().window);
      if (frame.index() == 9) app.post_event(42);
      app.window().inject(disturbed ? ms::KeyPressed{ms::Key::x} : ms::KeyPressed{ms::Key::w});
      if (second && frame.visible(*second) && frame.index() > 40 &&
          app.diary.find("custom") != app.diary.rfind("custom") && contains(app.diary, "clipboard"))
        app.quit();
      if (disturbed) return;
      app.window().inject(ms::KeyReleased{ms::Key::w});
      app.window().inject(ms::MouseMoved{0.1 * frame.seconds(), 1e-9});
      app.window().inject(ms::TextEntered{U"\"\n\\{"[frame.index() % 4]});
      app.window().set_size({10 + static_cast<int>(frame.index() % 9), 10});
    };
    app.set_clipboard(disturbed ? "other" : "line\n\"{}\"");
    app.run();
    return app.diary;
  };
  const std::string recorded = run(with({ms::record_to(file)}), false);
  for (const char* part : {"window_opened", "custom", "clipboard line\n\"{}\""})
    EXPECT_TRUE(contains(recorded, part));
  for (const auto threads : {ms::Threads::frame, ms::Threads::split, ms::Threads::single}) {
    ms::Options options = with({ms::replay_from(file)});
    options.threads = threads;
    EXPECT_EQ(run(std::move(options), true), recorded);
  }
}

TEST_P(Replay, GivesEachDrawItsLatePointer) {
  const auto run = [&](const std::shared_ptr<ms::FrameTap>& tap, double speed) {
    std::vector<double> late(30);
    Script app{with({tap}, for_frames(late.size()))};
    app.update = [&](ms::Frame& frame) {
      app.window().inject(ms::MouseMoved{.dx = speed * static_cast<double>(frame.index())});
      app.main_queue().sync([] {});
      frame.draw([&late = late[frame.index()]](ms::Gpu& gpu) { late = gpu.late_pointer().x; });
      app.gl_queue().sync([] {});
    };
    app.run();
    return late;
  };
  const std::vector<double> recorded = run(ms::record_to(file), 1);
  EXPECT_GE(recorded.back(), 29);
  EXPECT_EQ(run(ms::replay_from(file), 1000), recorded);
}

TEST_P(Replay, ReplacesNoFrameAndFiresTimersOnTheRecordingsClock) {
  std::ofstream out{file};
  out << R"({"format":"mainspring-recording","version":1})" << '\n';
  for (int i = 0; i < 500; ++i)
    out << fmt::format(R"({{"type":"frame","time_ns":{0},"elapsed_ns":{0}}})"
                       "\n",
                       i * 1'000'000'000LL);
  out.close();
  Script app{with({ms::replay_from(file)})};
  std::uint64_t draws = 0;
  std::uint64_t minutes = 0;
  app.scope().every(app.frame_queue(), 1min, [&] { ++minutes; });
  app.update = [&](ms::Frame& frame) {
    EXPECT_EQ(minutes, frame.index() / 60);
    frame.draw([&, index = frame.index()] { EXPECT_EQ(draws++, index); });
  };
  app.run();
  EXPECT_EQ(draws, 500U);
}

TEST_P(Replay, TimersMissNoTickAndTheyAndCoroutinesMayPostEvents) {
  std::ofstream{file} << R"({"format":"mainspring-recording","version":1}
{"type":"frame","time_ns":0,"elapsed_ns":0}
{"type":"custom","time_ns":1}
{"type":"custom","time_ns":2}
{"type":"frame","time_ns":100000000,"elapsed_ns":100000000})";
  Script app{with({ms::replay_from(file)})};
  int ticks = 0;
  Journal journal;
  app.scope().every(app.frame_queue(), 10ms, [&] {
    if (++ticks == 5) app.post_event(2);
  });
  app.update = [&](ms::Frame& frame) {
    journal.add(fmt::format("frame:{}", ticks));
    if (frame.index() > 0) return;
    app.spawn([&]() -> ms::Task<> {
      co_await app.frame_queue();
      app.post_event(1);
    });
  };
  app.event = [&](const ms::Event& event) { journal.add(std::string{event.name()}); };
  app.run();
  EXPECT_EQ(journal.text(), "frame:0 custom custom frame:10");
}

TEST_P(Replay, TheFrameThatFailsIsInTheFileBeforeItsHooksRun) {
  Diarist app{with({ms::record_to(file)})};
  app.window().inject(ms::KeyPressed{ms::Key::f4});
  std::string at_crash;
  app.update = [&](ms::Frame& frame) {
    if (!frame.input().pressed(ms::Key::f4)) return;
    at_crash = read_file(file);
    app.quit();
  };
  app.run();
  EXPECT_TRUE(contains(replay(at_crash), "key=f4"));
}

class Recording : public Files {};
IN_MODES(Recording, ms::Threads::frame);

// Never edit that file or these values: users have recordings like it.
TEST_P(Recording, VersionOneReadsWholeAndIsWrittenBackUnchanged) {
  const std::string diary = replay(version_1);
  for (const char* part :
       {"frame 0 0 true 200 0\n", "1000000002 1 text_entered text=\"\xE2\x82\xAC\"\n",
        "key=w repeat=false modifiers=shift+control+alt+super+caps_lock+num_lock letter=\"z\" "
        "scancode=25",
        "mouse_moved x=1.5 y=2 dx=-0.1 dy=4", R"(paths=["/a \"b\"\n{}", )", "clipboard copied\n",
        "0 gamepad_moved gamepad=3 axis=left_y value=-0.25", "step 0 1\n",
        "frame 2 33000000 false 200", "frame 3 50000000 false 60"}) {
    EXPECT_TRUE(contains(diary, part));
  }
  std::istringstream input{version_1};
  ms::detail::RecordingReader reader{input, ""};
  std::ignore = reader.next();
  std::string written = encode(reader.header()) + '\n' + encode(reader.windows().at(0)) + '\n';
  for (const ms::FrameInput& frame : frames_of(version_1)) {
    for (const ms::Event& event : frame.events) written += ms::to_json(event) + '\n';
    append(written, ms::detail::FrameLine{frame.now, frame.time, frame.lead, frame.covered});
  }
  EXPECT_EQ(replaced(written, R"(-1.0,"modifiers":[])", "-1.0"), version_1);
}

TEST_P(Recording, ReadsTheSameHoweverAnEditorSavedIt) {
  std::string sorted_keys;
  std::istringstream lines{version_1};
  for (std::string line; std::getline(lines, line);)
    sorted_keys += nlohmann::json::parse(line).dump() + '\n';
  const std::string expected = replay(version_1);
  for (const std::string& text :
       {replaced(version_1, "\n", "\r\n"), "\xEF\xBB\xBF" + version_1, sorted_keys,
        "\xEF\xBB\xBF\r\n" + replaced(version_1, "\n", "\n \t\r\n\n"),
        version_1.substr(0, version_1.size() - 1),
        replaced(version_1, ",\"", std::string(5000, ' ') + ",\"")}) {
    EXPECT_EQ(replay(text), expected);
  }
}

TEST_P(Recording, CutAtAnyByteItReplaysThroughItsLastWholeFrame) {
  for (std::size_t size = version_1.find('\n'); size <= version_1.size(); ++size) {
    const std::string cut = version_1.substr(0, size);
    std::size_t whole = 0;
    for (auto at = cut.find("\"frame\""); at != std::string::npos;
         at = cut.find("\"frame\"", at + 1)) {
      if (cut.find('}', at) != std::string::npos) ++whole;
    }
    ASSERT_EQ(frames_of(cut).size(), whole) << size;
  }
}

TEST_P(Recording, AFaultIsNamedWithItsLineAfterTheFramesBeforeItHaveRun) {
  const std::vector<std::array<std::string, 3>> edits{
      {"mainspring-recording", "other", "line 1: this is not a Mainspring recording"},
      {"\"version\":1", "\"version\":3", "line 1: it has format version 3"},
      {"\"width\":100", "\"width\":99999999999",
       "line 2: \"width\" is 99999999999, and must be a whole number from 0 to 16384"},
      {"\"key\":\"w\"", "\"key\":\"warp\"", "line 4: \"key\" is \"warp\""},
      {"\"scancode\"", "\"scan\"", "line 4: there is no field \"scan\""},
      {"\"dy\":-1.0", "\"dy\":\"up\"", "line 11: \"dy\" is \"up\""},
      {"\"dy\":-1.0}", "\"dy\":", "line 11: it is not valid JSON"},
      {"1000000005", "1000000001", "line 8: time runs backwards"},
      {"\"elapsed_ns\":33000000", "\"elapsed_ns\":1", "line 22: time runs backwards"},
      {"\"gamepad\":3", "\"gamepad\":16", "line 14: \"gamepad\" is 16"},
      {"monitors_changed", "earthquake", "line 19: there is no type \"earthquake\""},
      {"[47,255]", std::string(100'000, '['), "line 12: it is nested deeper"},
      {"[47,255]", replaced(std::string(300'000, '.'), ".", "0,"),
       "line 12: it has more than 200000 values"},
      {"copied", std::string(33 << 20, 'x'), "line 20: it is longer than 32 MB"}};
  for (const auto& [from, to, message] : edits)
    EXPECT_TRUE(contains(replay(replaced(version_1, from, to)), message));
  EXPECT_TRUE(contains(replay(replaced(version_1, "window_close", "oops")), "frame 2 "));
  EXPECT_TRUE(contains(replay(""), "empty"));
  EXPECT_TRUE(contains(replay(std::string("\x89PNG\r\n\0\0", 8)), "not a Mainspring recording"));
  EXPECT_TRUE(
      contains(message_of<ms::FileError>([&] { std::ignore = ms::replay_from(folder / "none"); }),
               "Cannot read"));
  EXPECT_THROW(std::ignore = ms::replay_from(folder), ms::FileError);
}

TEST_P(Recording, SeededEditsGiveFramesOrAFileErrorAndNothingElse) {
  std::minstd_rand random{5};
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = version_1;
    text.replace(random() % text.size(), random() % 4,
                 version_1.substr(random() % text.size(), random() % 6));
    try {
      ms::TimePoint before{};
      for (const ms::FrameInput& frame : frames_of(text))
        ASSERT_LE(std::exchange(before, frame.now), frame.now);
    } catch (const ms::FileError&) {
      ++refused;
    }
  }
  EXPECT_TRUE(refused > 1000 && refused < 2000) << refused;
}

TEST_P(Recording, WritingOverTheFileBeingReplayedIsRefused) {
  std::ofstream{file, std::ios::binary} << version_1;
  const fs::path other_name = folder / "." / file.filename();
  EXPECT_TRUE(contains(message_of<ms::FileError>([&] {
                         Script{with({ms::record_to(other_name), ms::replay_from(file)})};
                       }),
                       "is being replayed"));
  EXPECT_EQ(read_file(file), version_1);
}

TEST_P(Recording, OnlyItsOwnerCanReadItAndAFullDiskStopsOnlyIt) {
  if (!fs::exists("/dev/full")) GTEST_SKIP() << "It needs Linux.";
  std::ofstream{file} << "old";
  fs::permissions(file, fs::perms::all);
  for (const fs::path& path : {file, folder / "new"}) {
    Script{with({ms::record_to(path)}, for_frames(1))}.run();
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  const LogCapture log;
  Script app{with({ms::record_to("/dev/full")}, for_frames(5))};
  EXPECT_EQ(app.run(), 0);
  EXPECT_EQ(app.statistics().frames, 5U);
  EXPECT_TRUE(contains(log.text(), "No space left"));
  EXPECT_EQ(log.text().find("No space"), log.text().rfind("No space"));
}

TEST_P(Recording, APngHoldsThePicturesPixels) {
  const ms::Picture picture{{2, 1}, {{1, 2, 3, 255}, {250, 0, 9, 128}}};
  ms::save_png(picture, file);
  const std::string bytes = read_file(file);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  ASSERT_TRUE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  std::vector<ms::Color> pixels(std::size_t{image.width} * image.height);
  image.format = PNG_FORMAT_RGBA;
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  EXPECT_EQ(pixels, picture.pixels);
  EXPECT_THROW(ms::save_png(picture, folder / "none" / "x.png"), ms::FileError);
}

TEST_P(Recording, APictureIsComparedWithAPngWithinATolerance) {
  const fs::path png = folder / "scene.png";
  ms::Picture picture{{2, 1}, {{10, 20, 30, 255}, {0, 0, 0, 255}}};
  EXPECT_TRUE(contains(ms::compare_with_png(picture, png), "There is no"));
  fs::rename(folder / "scene.actual.png", png);
  picture.pixels[0][1] = 23;
  EXPECT_EQ(ms::compare_with_png(picture, png, 3), "");
  EXPECT_FALSE(fs::exists(folder / "scene.actual.png"));
  EXPECT_TRUE(contains(ms::compare_with_png(picture, png, 2), "1 of 2 pixels differ"));
  EXPECT_EQ(ms::compare_with_png({{2, 1}, {{255, 0, 0, 255}, {0, 0, 0, 255}}},
                                 folder / "scene.difference.png"),
            "");
  EXPECT_TRUE(contains(ms::compare_with_png({{1, 1}, {{}}}, png), "is 2x1, and not 1x1"));
  std::ofstream{png} << "text";
  EXPECT_THROW(std::ignore = ms::compare_with_png(picture, png), ms::FileError);
}

TEST_P(Replay, ATraceHasLanesAndKeepsNamesAsText) {
  {
    const ms::TraceFile trace{file};
    Script app{plain()};
    app.window().inject(ms::WindowClose{});
    app.update = [](ms::Frame& frame) {
      const ms::trace::Zone zone{"say \"{}\"\n\xFF"};
      frame.draw([] {});
      ms::Queue::serial("disk").async([] {});
    };
    app.run();
  }
  std::map<int, std::string> lanes;
  std::string entries;
  const auto trace = nlohmann::json::parse(read_file(file));
  for (const auto& entry : trace.at("traceEvents")) {
    if (entry.at("ph") == "M") lanes[entry.at("tid")] = entry.at("args").at("name");
    entries +=
        lanes.at(entry.at("tid")).substr(0, 4) + ":" + entry.at("name").get<std::string>() + ";";
  }
  for (const char* part : {":frame;", ":draw;", ":swap;", "work:disk;", "main:window_close;",
                           ":say \"{}\"\n\xEF\xBF\xBD;"}) {
    EXPECT_TRUE(contains(entries, part));
  }
}

}  // namespace
