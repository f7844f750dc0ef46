// Recordings of the queues' work, and of values from outside. random_replays.cpp mixes them all.

#include <mainspring/testing.hpp>

#include "replay/in_folder.hpp"

namespace {

struct Settings {
  std::uint64_t seed = 0;
  std::string bytes{};
  std::filesystem::path path{};
  std::optional<ms::Key> key{};
  std::vector<std::array<float, 2>> points{};
  std::chrono::system_clock::time_point saved{};

  static constexpr std::string_view recorded_as = "settings";
  static void fields(auto& self, auto&& visit) {
    visit("seed", self.seed), visit("bytes", self.bytes), visit("path", self.path);
    visit("key", self.key), visit("points", self.points), visit("saved", self.saved);
  }
  friend bool operator==(const Settings&, const Settings&) = default;
};

const Settings odd_settings{
    UINT64_MAX, std::string{"\xFF\0\n{}", 5}, "a/\"b\"",
    ms::Key::w, {{0.1F, -HUGE_VALF}},         std::chrono::system_clock::time_point{-5s}};

class Work : public InFolder {
 protected:
  /// Sets up an application, and gives what should be the same in a replay.
  using Program = std::function<void(Script& app, Journal& diary, bool live)>;

  std::string run(const Program& program, std::vector<std::shared_ptr<ms::FrameTap>> taps,
                  bool live) {
    ms::Options options = with(std::move(taps));
    options.frame_rate = 500;
    Journal diary;
    try {
      Script app{options};
      program(app, diary, live);
      const int code = app.run();
      return fmt::format("{} exit:{}", diary.text(), code);
    } catch (const std::runtime_error& error) {
      return fmt::format("{} error:{}", diary.text(), error.what());
    }
  }
  std::string record(const Program& program) { return run(program, {ms::record_to(file)}, true); }
  std::string replay(const Program& program) {
    return run(program, {ms::replay_from(file)}, false);
  }
  void expect_the_same(const Program& program, const std::string& part) {
    const std::string recorded = record(program);
    EXPECT_TRUE(contains(recorded, part));
    EXPECT_EQ(replay(program), recorded);
  }
};
IN_EVERY_MODE(Work);

TEST_P(Work, ValuesAreStoredAndTheirFunctionsDoNotRunAgain) {
  expect_the_same(
      [](Script& app, Journal& diary, bool live) {
        const auto read = [live] {
          EXPECT_TRUE(live);
          return odd_settings;
        };
        EXPECT_EQ(ms::recorded("settings", read), odd_settings);
        diary.add(message_of<std::runtime_error>(
            [] { ms::recorded("missing", [] { throw std::range_error("no file"); }); }));
        app.scope().async(ms::global_queue(), [&app, read] {
          app.quit(ms::recorded("on a worker", read) == odd_settings ? 5 : 6);
        });
      },
      "no file exit:5");
}

TEST_P(Work, AnEventWithDataReplaysWithoutItsSourceAndThroughASecondRecording) {
  const Program program = [](Script& app, Journal& diary, bool live) {
    if (live) std::jthread{[&] { app.post_event(odd_settings); }}.join();
    app.post_event(7);
    app.event = [&](const ms::Event& event) {
      const auto* const settings = event.get_if<Settings>();
      diary.add(settings == nullptr ? "seven" : *settings == odd_settings ? "same" : "other");
      app.quit();
    };
  };
  expect_the_same(program, "same seven");
  const auto copy = folder / "copy.jsonl";
  run(program, {ms::replay_from(file), ms::record_to(copy)}, false);
  EXPECT_EQ(run(program, {ms::replay_from(copy)}, false), "same seven exit:0");
}

TEST_P(Work, NamedThreadsOfTheProgramsOwnAreToldApart) {
  expect_the_same(
      [](Script& app, Journal& diary, bool live) {
        for (const char* name : {live ? "one" : "two", live ? "two" : "one"}) {
          std::jthread{[&, name] {
            ms::set_thread_name(name);
            app.frame_queue().async([&diary, name] { diary.add(name); });
          }}.join();
        }
        app.update = [&](ms::Frame&) { app.quit(); };
      },
      "one two");
}

TEST_P(Work, AConstructorMayWaitForDelaysAndForItsOwnScope) {
  expect_the_same(
      [](Script& app, Journal& diary, bool /*live*/) {
        app.spawn([&]() -> ms::Task<> {
          co_await ms::global_queue();
          co_await ms::delay(2ms);
          co_await app.frame_queue();
          co_await ms::delay(2ms);
          diary.add("loaded");
        });
        app.scope().wait();
        diary.add("constructed");
        app.quit();
      },
      "loaded constructed");
}

TEST_P(Work, ADelayInTheBackgroundTakesNoRealTime) {
  const Program program = [](Script& app, Journal& diary, bool /*live*/) {
    app.spawn([&]() -> ms::Task<> {
      co_await ms::global_queue();
      for (int hour = 0; hour < 3; ++hour) co_await ms::delay(1h);
      co_await app.frame_queue();
      diary.add("woke");
      app.quit(2);
    });
  };
  {
    Journal diary;
    ms::Options options = with({ms::record_to(file)});
    options.frame_rate = 0.01;
    ms::Test<Script> test{options};
    options = {};
    program(*test.operator->(), diary, true);
    test.advance(4h);
  }
  // In a Test, the test's own calls come from outside the frame thread's work.
  const Program from_outside = [&](Script& app, Journal& diary, bool live) {
    std::jthread{[&] { program(app, diary, live); }}.join();
  };
  EXPECT_EQ(replay(from_outside), "woke exit:2");
}

TEST_P(Work, SkippedTimeLetsNoTimeoutOvertakeTheWorkThatItWatches) {
  const Program program = [](Script& app, Journal& diary, bool live) {
    const auto started = std::make_shared<Latch>();
    std::jthread{[&] {
      app.scope().async(ms::global_queue(), [&, started, live] {
        const ms::Timer timeout =
            app.scope().after(ms::global_queue(), 1h, [&] { diary.add("timeout"); });
        started->open();
        if (!live) std::this_thread::sleep_for(20ms);
        timeout.cancel();
      });
    }}.join();
    app.update = [started](ms::Frame&) { started->wait(); };
  };
  {
    Journal diary;
    ms::Options options = with({ms::record_to(file)});
    options.frame_rate = 0.001;
    ms::Test<Script> test{std::exchange(options, {})};
    program(*test.operator->(), diary, true);
    test.advance(5h);
  }
  EXPECT_EQ(replay(program), " exit:0");
}

TEST_P(Work, AfterACrashBackgroundWorkGetsToRunAgain) {
  const Program program = [](Script& app, Journal& diary, bool /*live*/) {
    app.scope().after(ms::global_queue(), 50ms, [&] { diary.add("crash"); });
  };
  std::ofstream{file} << R"({"format":"mainspring-recording","version":2}
{"type":"start","what":"timer","name":"global"}
{"type":"frame","time_ns":0,"elapsed_ns":0})";
  const LogCapture log;
  EXPECT_EQ(replay(program), "crash exit:0");
  EXPECT_TRUE(contains(log.text(), "has no end"));
}

TEST_P(Work, AWorkerCancelsAFrameTimerWhereItDid) {
  expect_the_same(
      [](Script& app, Journal& diary, bool live) {
        const ms::Timer timer =
            app.scope().every(app.frame_queue(), 1ms, [&] { diary.add("tick"); });
        app.scope().async(ms::global_queue(), [&, timer, live] {
          if (live) {
            EXPECT_TRUE(eventually([&] { return contains(diary.text(), "tick tick"); }));
          }
          timer.cancel();
          app.scope().after(app.frame_queue(), 5ms, [&] { app.quit(); });
        });
      },
      "tick tick");
}

TEST_P(Work, ALogSinkMayPostWhileTheRecordingFails) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "It needs Linux.";
  Script app{with({ms::record_to("/dev/full")}, for_frames(5))};
  int lines = 0;
  const ms::log::Listener console{
      [&](ms::log::Level, std::string_view) { app.frame_queue().async([&] { ++lines; }); }};
  app.run();
  EXPECT_EQ(lines, 1);
}

TEST_P(Work, AnInjectedCloseIsNotTheUsers) {
  expect_the_same(
      [](Script& app, Journal& diary, bool /*live*/) {
        app.window().inject(ms::WindowClose{});
        app.event = [&](ms::Event& event) {
          event.get_if<ms::WindowClose>()->keep_open();
          app.scope().after(app.frame_queue(), 10ms, [&] { app.quit(3); });
        };
        app.update = [&](ms::Frame&) { diary.add("frame"); };
      },
      "exit:3");
}

TEST_P(Work, AWorkersFailureEndsTheReplayWhereItEndedTheRun) {
  const Program program = [](Script& app, Journal& diary, bool live) {
    app.scope().async(ms::global_queue(), [&app, live] {
      if (live) app.wait_for_frames(5);
      throw std::range_error("bug");
    });
    app.update = [&](ms::Frame&) { diary.add("frame"); };
  };
  expect_the_same(program, "frame error:bug");
}

TEST_P(Work, ATaskThatCrashesIsInTheFileBeforeItRuns) {
  std::string at_crash;
  const Program program = [&](Script& app, Journal& diary, bool live) {
    app.spawn([&, live]() -> ms::Task<> {
      for (int frame = 0; frame < 3; ++frame) co_await app.next_frame();
      diary.add(ms::recorded("cause", [&] { return std::string{"disk"}; }));
      if (live) at_crash = read_file(file);
      app.quit();
    });
  };
  record(program);
  std::ofstream{file, std::ios::binary} << at_crash;
  EXPECT_EQ(replay(program), "disk exit:0");
}

TEST_P(Work, EachKindOfDivergenceNamesTheFrameAndTheWork) {
  const auto in_frame_2 = [&](const std::function<void(Script&, bool)>& act) {
    const Program program = [&](Script& app, Journal& /*diary*/, bool live) {
      app.update = [&, live](ms::Frame& frame) {
        if (frame.index() == 2) act(app, live);
        if (frame.index() == 3) app.scope().wait();
        if (frame.index() == 5) app.quit();
      };
    };
    EXPECT_EQ(record(program), " exit:0");
    return replay(program);
  };
  const auto answer_if = [](Script& app, bool answers) {
    app.scope().async(ms::global_queue(), [&app, answers] {
      if (answers) app.post_event(1);
    });
  };
  EXPECT_TRUE(contains(in_frame_2(answer_if), "that goes back to frame 2 never came"));
  EXPECT_TRUE(contains(in_frame_2([&](Script& app, bool live) { answer_if(app, !live); }),
                       "in frame 2: the recording does not know an event of the type"));
  EXPECT_TRUE(contains(
      in_frame_2(
          [](Script& app, bool live) { (live ? app.main_queue() : app.gl_queue()).async([] {}); }),
      R"(frame 2: it has the start of a task on "gl", where the recorded run had the start of a task on "main")"));
  EXPECT_TRUE(contains(in_frame_2([](Script& app, bool live) {
                         if (!live) app.quit(4);
                       }),
                       "frame 2: it has a quit with code 4"));
  EXPECT_TRUE(contains(in_frame_2([](Script& /*app*/, bool live) {
                         if (live) return void(ms::recorded("size", [] { return 300; }));
                         ms::recorded("size", [] { return std::uint8_t{}; });
                       }),
                       R"(for the value "size", the program wants a whole number from 0 to 255)"));
}

TEST_P(Work, OnlyOneRunAtATimeIsFollowed) {
  const Script first{with({ms::record_to(file)})};
  EXPECT_TRUE(contains(message_of([&] { Script{with({ms::record_to(folder / "other")})}; }),
                       "Another application is being recorded"));
}

/// The program that tests/replay/version_2.jsonl was recorded from. It has every kind of line.
void sample_program(Script& app, Journal& diary, bool live) {
  diary.add(ms::recorded("settings", [] { return odd_settings; }) == odd_settings ? "same"
                                                                                  : "other");
  const auto shared = std::make_shared<std::pair<ms::Layer*, ms::Timer>>();
  app.spawn([&, shared]() -> ms::Task<> {
    shared->first = &app.push_layer<ScriptedLayer>();
    shared->second = app.scope().after(ms::global_queue(), 1h, [] {});
    co_await ms::global_queue();
    app.post_event(ms::recorded("number", [] { return 42; }));
    app.frame_queue().sync([&] { diary.add("sync"); });
    co_await app.frame_queue();
    co_await ms::delay(3ms);
    co_await app.next_frame();
    diary.add(shared->second.cancel() ? "cancelled" : "too late");
    app.remove_layer(*shared->first);
    co_await ms::delay(5ms);
    app.quit(3);
  });
  if (live) app.post_event(odd_settings);
  app.event = [&](const ms::Event& event) {
    if (const int* const number = event.get_if<int>()) diary.add(fmt::to_string(*number));
    if (event.get_if<Settings>() != nullptr) diary.add("settings");
  };
  app.update = [&](ms::Frame& frame) {
    diary.add(fmt::format("f{}", frame.index()));
    frame.checksum([&] { return frame.index(); });
    if (frame.index() > 0) return;
    app.window().inject(ms::MouseMoved{1, 2, 3, 4});
    app.main_queue().sync([] {});
    frame.draw([&](ms::Gpu& gpu) { diary.add(fmt::format("late{}", gpu.late_pointer().x)); });
    app.gl_queue().sync([] {});
  };
}

// Never edit that file or this value: users have recordings like it.
TEST_P(Work, TheSampleOfVersionTwoReplaysHoweverAnEditorSavedIt) {
  const std::string sample = read_file(TESTS_FOLDER "/replay/version_2.jsonl");
  for (const std::string& text : {sample, "\xEF\xBB\xBF" + replaced(sample, "\n", "\r\n\r\n")}) {
    std::ofstream{file, std::ios::binary} << text;
    EXPECT_EQ(replay(sample_program),
              "same settings f0 late3 sync 42 f1 cancelled f2 f3 f4 exit:3");
  }
  std::ofstream{file, std::ios::binary}
      << replaced(sample, R"("checksum","value":1})", R"("checksum","value":9})");
  EXPECT_TRUE(contains(replay(sample_program),
                       "frame 1: its checksum is 1, and that of the recorded run was 9"));
}

TEST_P(Work, TheSampleCutAtAnyLineReplaysWithNoError) {
  const std::string sample = read_file(TESTS_FOLDER "/replay/version_2.jsonl");
  for (auto end = sample.find('\n'); end != std::string::npos; end = sample.find('\n', end + 1)) {
    std::ofstream{file, std::ios::binary} << sample.substr(0, end + 1);
    EXPECT_TRUE(contains(replay(sample_program), "exit:")) << end;
  }
}

}  // namespace
