#include "../../examples/viewer/viewer.hpp"

#include <fstream>
#include <mainspring/replay.hpp>
#include <mainspring/testing.hpp>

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

}  // namespace
