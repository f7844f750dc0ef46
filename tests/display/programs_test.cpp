// The examples, driven from outside with real input.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "display/desktop.hpp"
#include "rig/x11_seat.hpp"

namespace {

std::string example(const std::string& name) { return EXAMPLES_FOLDER "/" + name; }

bool is_active(const std::string& title) {
  // Unlike the window manager's note of the active window, the focus never names a dead one's id.
  Process query{{"xdotool", "getwindowfocus", "getwindowname"}};
  return query.wait() == 0 && query.output().starts_with(title);
}

std::string read_file(const std::string& path) {
  return (std::ostringstream{} << std::ifstream{path, std::ios::binary}.rdbuf()).str();
}

class Programs : public EveryMode {
 protected:
  ~Programs() override { std::filesystem::remove_all(folder); }

  static std::unique_ptr<Process> start(const std::string& name, const std::string& title,
                                        std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {example(name), "--threads", std::string{ms::name_of(GetParam())}});
    auto process = std::make_unique<Process>(flags);
    EXPECT_TRUE(eventually([&] { return is_active(title); })) << process->errors();
    return process;
  }

  X11Seat seat;
  const std::string folder = [] {
    std::string pattern = testing::TempDir() + "programs-XXXXXX";
    return std::string{mkdtemp(pattern.data())};
  }();
};
IN_EVERY_MODE(Programs);

TEST_P(Programs, EventsPrintsOnlyJsonAndLogsNothingThatIsTyped) {
  const auto events = start("events", "Events", {"--print-frames"});
  for (const auto key : {KEY_APOSTROPHE, KEY_F5}) seat.tap(static_cast<std::uint32_t>(key));
  EXPECT_TRUE(eventually([&] { return contains(events->output(), "\"clipboard\""); }));
  seat.tap(KEY_ESC);
  EXPECT_EQ(events->wait(), 0);
  EXPECT_EQ(events->errors(), "");

  std::string types;
  std::istringstream lines{events->output()};
  for (std::string text; std::getline(lines, text);) {
    const auto line = nlohmann::json::parse(text);
    EXPECT_TRUE(line.at("time_ns").is_number() && line.at("frame").is_number() &&
                line.at("window") == (line.at("type") == "layout_changed" ? 0 : 1));
    types +=
        line.at("type").get<std::string>() + ":" + line.value("key", line.value("text", "")) + " ";
  }
  for (const char* part :
       {"key_pressed:apostrophe", "text_entered:'", "key_released:apostrophe", "frame:"}) {
    EXPECT_TRUE(contains(types, part));
  }
}

TEST_P(Programs, APipeThatClosesEndsOnlyTheRecording) {
  Process shell{{"bash", "-c", R"("$0" --headless --fps 0 --frames 3000 --record >(head -c 1))",
                 example("sandbox")}};
  EXPECT_EQ(shell.wait(), 0);
  EXPECT_TRUE(contains(shell.errors(), "The recording ends here"));
}

TEST_P(Programs, AWorkersExceptionIsPrintedAndFailsTheProgram) {
  const auto events = start("events", "Events");
  seat.tap(KEY_F4);
  EXPECT_EQ(events->wait(), 1);
  EXPECT_TRUE(contains(events->errors(), "F4 pressed"));
}

TEST_P(Programs, SnowRecordedWithRealInputReplaysToTheSamePictureInEveryMode) {
  const std::string recording = folder + "/snow.jsonl";
  const auto snow =
      start("snow", "Snow",
            {"--flakes", "800", "--record", recording, "--screenshot", folder + "/live.png"});
  for (const int x : {400, 800, 600}) {
    seat.move_to(x, 450);
    seat.click(1);
    const std::size_t size = std::filesystem::file_size(recording);
    EXPECT_TRUE(eventually([&] { return std::filesystem::file_size(recording) > size + 600; }));
  }
  snow->signal(SIGTERM);
  ASSERT_EQ(snow->wait(), 0) << snow->errors();
  EXPECT_TRUE(contains(read_file(recording), "mouse_pressed"));

  const std::array workers{"1", "32", "3"};
  for (std::size_t mode = 0; mode < 3; ++mode) {
    run_command({example("snow"), "--flakes", "800", "--replay", recording, "--headless",
                 "--threads", std::string{ms::names_of<ms::Threads>()[mode]}, "--workers",
                 workers[mode], "--screenshot", folder + "/replayed.png"});
    EXPECT_TRUE(read_file(folder + "/replayed.png") == read_file(folder + "/live.png")) << mode;
  }
}

TEST_P(Programs, WindowsAsksBeforeItsSecondWindowCloses) {
  const auto windows = start("windows", "Document");
  run_command({"wmctrl", "-F", "-c", "Document"});
  EXPECT_TRUE(eventually([] { return is_active("Document: really close?"); }));
  seat.tap(KEY_Y);
  EXPECT_TRUE(eventually([] {
    Process list{{"wmctrl", "-l"}};  // It fails if a window goes while it asks.
    return list.wait() == 0 && !contains(list.output(), "Document");
  }));
  run_command({"wmctrl", "-F", "-c", "Windows"});
  EXPECT_EQ(windows->wait(), 0);
}

TEST_P(Programs, VulkanSurvivesResizingAndIsCleanUnderValidation) {
  if (!std::filesystem::exists(example("vulkan"))) GTEST_SKIP() << "It needs Vulkan's headers.";
  // The loader's own report proves that the layer is on.
  Process vulkan{{"env", "VK_INSTANCE_LAYERS=" VULKAN_LAYER, "VK_LOADER_DEBUG=layer",
                  example("vulkan"), "--threads", std::string{ms::name_of(GetParam())}}};
  EXPECT_TRUE(eventually([] { return is_active("Vulkan"); })) << vulkan.errors();
  for (int size = 200; size < 500; size += 20) {
    run_command({"xdotool", "getwindowfocus", "windowsize", "--sync", std::to_string(size), "300"});
  }
  seat.tap(KEY_ESC);
  EXPECT_EQ(vulkan.wait(), 0) << vulkan.errors();
  EXPECT_EQ(contains(vulkan.errors(), "Insert instance layer \"VK_LAYER_KHRONOS_validation"),
            !std::string{VULKAN_LAYER}.empty());
  EXPECT_FALSE(contains(vulkan.output() + vulkan.errors(), "Validation Error"));
}

TEST(Examples, EachQuitsInGoodOrderOnEscapeAndOnASignal) {
  X11Seat seat;
  for (const auto& [name, title] : {std::pair{"hello", "Hello"},
                                    {"bare", "Bare"},
                                    {"sandbox", "Sandbox"},
                                    {"camera", "Camera"}}) {
    for (const bool by_signal : {false, true}) {
      Process process{{example(name)}};
      EXPECT_TRUE(eventually([&, wanted = title] { return is_active(wanted); }));
      by_signal ? process.signal(SIGINT) : seat.tap(KEY_ESC);
      EXPECT_EQ(process.wait(), 0) << name << ": " << process.errors();
    }
  }
}

TEST(Examples, ABadFlagGetsOneLineAndStatusTwo) {
  for (const char* flag :
       {"--nonsense", "--threads=many", "--fps=-1", "--fps=nan", "--fps=fast", "--frames=-1",
        "--frames=1.5", "--flakes=-3", "--record", "stray\nword"}) {
    Process snow{{example("snow"), flag}};
    EXPECT_EQ(snow.wait(), 2) << flag;
    EXPECT_EQ(snow.errors().find('\n') + 1, snow.errors().size()) << snow.errors();
    EXPECT_EQ(snow.output(), "");
  }
  EXPECT_TRUE(contains(run_command({example("snow"), "--help"}), "--flakes"));
}

TEST(Examples, FramesThatNoInputCouldAskForStillRun) {
  Process events{{example("events"), "--headless", "--on-demand", "--frames=5", "--stats"}};
  EXPECT_EQ(events.wait(), 0);
  EXPECT_TRUE(contains(events.errors(), "5 frames"));
}

TEST(Examples, WithNoDisplayTheMessageNamesTheFix) {
  Process hello{{"env", "-u", "DISPLAY", example("hello")}};
  EXPECT_EQ(hello.wait(), 1);
  EXPECT_TRUE(contains(hello.errors(), "no display"));
  EXPECT_TRUE(contains(hello.errors(), "headless"));
}

}  // namespace
