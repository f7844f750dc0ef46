// A presenter of the program's own.

#include "support/script.hpp"

namespace {

/// It notes the library's calls, and its own end.
ms::Presenter noting(Journal& journal) {
  const std::shared_ptr<Journal> notes{&journal, [](Journal* last) { last->add("gone"); }};
  return {.present =
              [notes](bool vsync) {
                notes->add(vsync ? "vsync" : "at once");
                return true;
              },
          .acquire = [notes] { notes->add("acquire"); },
          .skip = [notes] { notes->add("skip"); }};
}

class Presenting : public EveryMode {};
IN_EVERY_MODE(Presenting);

TEST_P(Presenting, APresenterFollowsEachFramesDrawsAndEndsBeforeItsWindow) {
  for (const bool vsync : {true, false}) {
    Journal journal;
    {
      Script app{for_frames(1)};
      app.window().set_vsync(vsync);
      app.window().set_presenter(noting(journal));
      app.update = [&](ms::Frame& frame) { frame.draw([&] { journal.add("draw"); }); };
      app.run();
    }
    EXPECT_EQ(journal.text(), vsync ? "draw vsync acquire gone" : "draw at once acquire gone");
  }
}

TEST_P(Presenting, AHiddenWindowsFramesAreSkipped) {
  Journal journal;
  Script app{plain()};
  app.window().set_presenter(noting(journal));
  app.run_beside([&] {
    app.wait_for_frames(1);
    app.window().set_visible(false);
    EXPECT_TRUE(eventually([&] { return contains(journal.text(), "skip skip"); }));
  });
}

TEST_P(Presenting, AWindowTakesOnePresenter) {
  Journal journal;
  const Script app{plain()};
  const auto set = [&] { app.window().set_presenter(noting(journal)); };
  EXPECT_THROW(app.window().set_presenter({}), ms::UsageError);
  set();
  EXPECT_TRUE(contains(message_of(set), "presenter already"));
  EXPECT_TRUE(contains(message_of([&] { app.window().swap_buffers(); }), "hand-made loop"));
}

}  // namespace
