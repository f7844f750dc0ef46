// A presenter of the program's own.

#include "support/script.hpp"

namespace {

/// It notes the library's calls.
class NotingPresenter final : public ms::Presenter {
 public:
  explicit NotingPresenter(Journal& journal) : journal_(journal) {}
  ~NotingPresenter() override { journal_.add("gone"); }

 private:
  void begin_frame(ms::PixelSize size) override { journal_.add(std::to_string(size.width)); }
  void present(bool wait_for_vsync) override { journal_.add(wait_for_vsync ? "vsync" : "at once"); }
  void skip() override { journal_.add("skip"); }

  Journal& journal_;
};

class Presenting : public EveryMode {};
IN_EVERY_MODE(Presenting);

TEST_P(Presenting, APresenterFollowsEachFramesDrawsAndEndsBeforeItsWindow) {
  for (const bool vsync : {true, false}) {
    Journal journal;
    {
      Script app{for_frames(1)};
      app.window().set_vsync(vsync);
      app.window().set_presenter(std::make_shared<NotingPresenter>(journal));
      app.update = [&](ms::Frame& frame) { frame.draw([&] { journal.add("draw"); }); };
      app.run();
    }
    EXPECT_EQ(journal.text(), vsync ? "64 draw vsync gone" : "64 draw at once gone");
  }
}

TEST_P(Presenting, AHiddenWindowsFramesAreSkipped) {
  Journal journal;
  Script app{plain()};
  app.window().set_presenter(std::make_shared<NotingPresenter>(journal));
  app.run_beside([&] {
    app.wait_for_frames(1);
    app.window().set_visible(false);
    EXPECT_TRUE(eventually([&] { return contains(journal.text(), "64 skip 64 skip"); }));
  });
}

TEST_P(Presenting, AWindowTakesOnePresenter) {
  Journal journal;
  const Script app{plain()};
  const auto set = [&] { app.window().set_presenter(std::make_shared<NotingPresenter>(journal)); };
  EXPECT_THROW(app.window().set_presenter(nullptr), ms::UsageError);
  set();
  EXPECT_TRUE(contains(message_of(set), "presenter already"));
  EXPECT_TRUE(contains(message_of([&] { app.window().swap_buffers(); }), "hand-made loop"));
}

}  // namespace
