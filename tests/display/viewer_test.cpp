#include "../../examples/viewer/viewer.hpp"

#include <fstream>
#include <mainspring/replay.hpp>
#include <mainspring/testing.hpp>
#include <set>

#include "support/support.hpp"

namespace {

class ViewerExample : public testing::Test {
 protected:
  ViewerExample() {
    std::filesystem::create_directories(folder / "other");
    ms::save_png(filled(green), folder / "a.png");
    std::ofstream{folder / "b.jpg"} << "This is no picture.";
    ms::save_png(filled(blue), folder / "other" / "c.PNG");
  }
  ~ViewerExample() override { std::filesystem::remove_all(folder); }

  static ms::Picture filled(ms::Color color) { return {{300, 300}, {90'000, color}}; }

  static constexpr ms::Color green{0, 200, 0, 255}, blue{0, 0, 200, 255};
  const std::filesystem::path folder =
      std::filesystem::path{testing::TempDir()} / fmt::format("viewer-{}", getpid());
};

TEST_F(ViewerExample, ShowsThumbnailsAnErrorInPlaceACloseUpAndADroppedFolder) {
  ms::Test<Viewer> viewer{folder};
  viewer.advance(300ms);
  const ms::Picture grid = viewer.picture();
  EXPECT_EQ(grid.at(70, 100), green);
  int red = 0;  // The letters of the error, in the second cell.
  for (int x = 145; x < 270; ++x) {
    for (int y = 30; y < 80; ++y) red += grid.at(x, y)[0] > grid.at(x, y)[2] + 60 ? 1 : 0;
  }
  EXPECT_GT(red, 50);
  EXPECT_NE(grid.at(500, 350), green);

  viewer.click({70, 100});
  viewer.advance(200ms);
  EXPECT_EQ(viewer.picture().at(500, 350), green);

  const std::array paths{(folder / "other").string()};
  viewer.send(ms::FilesDropped{paths});
  viewer.advance(2s);
  EXPECT_EQ(viewer.picture().at(70, 100), blue);

  const std::uint64_t frames = viewer->statistics().frames;
  viewer.advance(1h);
  EXPECT_EQ(viewer->statistics().frames, frames);
}

/// Scrolls down, and notes a hash of each frame's picture.
class Onlooker final : public ms::Layer {
 public:
  explicit Onlooker(std::vector<std::size_t>& pictures) : pictures_(pictures) {}

 private:
  // The overlay draws last, so a picture is whole only when the next frame starts.
  void on_frame_start(ms::Frame& frame) override {
    if (frame.index() == 0) return;
    frame.draw([this](ms::Gpu& gpu) {
      const ms::Picture picture = gpu.read_pixels();
      pictures_.push_back(std::hash<std::string_view>{}(
          {reinterpret_cast<const char*>(picture.pixels.data()), 4 * picture.pixels.size()}));
    });
    app().window().inject(ms::MouseMoved{500, 300});
    app().window().inject(ms::MouseScrolled{0, -3});
  }
  std::vector<std::size_t>& pictures_;
};

// TEST_IMAGES and TEST_REPLAYS make it a long run.
TEST_F(ViewerExample, ReplaysToTheSamePictureInEveryFrame) {
  const auto number = [](const char* name, int usual) {
    const char* const text =
        std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread sets one.
    return text != nullptr ? std::stoi(text) : usual;
  };
  const int images = number("TEST_IMAGES", 60);
  for (int image = 0; image < images; ++image) {
    const auto part = [&](int factor) { return static_cast<std::uint8_t>(image * factor); };
    ms::save_png(filled({part(1), part(7), part(31), 255}),
                 folder / fmt::format("{:04}.png", image));
  }
  const auto run = [&](const std::shared_ptr<ms::FrameTap>& tap, ms::Threads threads) {
    const ms::Launch launch{[&](ms::Options& options) {
      options.window.size = {600, 400};
      options.threads = threads;
      options.headless = true;
      options.frames = 10 + images / 8;
      options.taps = {tap};
    }};
    std::vector<std::size_t> pictures;
    Viewer viewer{folder};
    viewer.push_layer<Onlooker>(pictures);
    viewer.run();
    return pictures;
  };
  const auto recorded = run(ms::record_to(folder / "run.jsonl"), ms::Threads::frame);
  EXPECT_GT(std::set(recorded.begin(), recorded.end()).size(), 3U);
  for (int replay = 0; replay < number("TEST_REPLAYS", 3); ++replay) {
    EXPECT_EQ(run(ms::replay_from(folder / "run.jsonl"), static_cast<ms::Threads>(replay % 3)),
              recorded);
  }
}

}  // namespace
