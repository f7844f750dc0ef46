// The clipboard and drops on X11, with other programs that behave well and badly.

#include <fstream>

#include "display/desktop.hpp"
#include "rig/x11_peer.hpp"
#include "rig/x11_seat.hpp"

namespace {

class X11Transfers : public Desktop {
 protected:
  static std::string paste() { return run_command({"xclip", "-o", "-selection", "clipboard"}); }

  X11Seat seat;
  X11Peer peer;
};
IN_MODES(X11Transfers, ms::Threads::frame);

TEST_P(X11Transfers, TheClipboardGoesBothWaysAtAnySize) {
  Script app{on_display()};
  use(app, [&] {
    app.set_clipboard("ours \xE2\x82\xAC");
    EXPECT_EQ(read_clipboard(app).text, "ours \xE2\x82\xAC");
    EXPECT_EQ(paste(), "ours \xE2\x82\xAC");

    // The owner sends the first of these in pieces.
    for (const std::string& text : {std::string(3'000'000, 'x'), std::string{"\xFF\xFE"}}) {
      const std::string file = testing::TempDir() + "clipboard" + std::to_string(getpid());
      std::ofstream{file} << text;
      const Process owner{{"xclip", "-quiet", "-selection", "clipboard", file}};
      EXPECT_TRUE(eventually([&] {
        const ms::ClipboardText read = read_clipboard(app);
        return text.size() > 2 ? read.text == text : contains(read.error.value_or(""), "not UTF-8");
      }));
      std::remove(file.c_str());
    }
    EXPECT_TRUE(eventually([&] { return !peer.has_owner("CLIPBOARD"); }));
    const ms::ClipboardText empty = read_clipboard(app);
    EXPECT_TRUE(empty.text.empty() && !empty.error);
  });
}

TEST_P(X11Transfers, AClipboardOwnerThatHangsStopsNothing) {
  Script app{on_display()};
  use(app, [&] {
    peer.own("CLIPBOARD");
    Journal answer;
    app.read_clipboard(
        [&](const ms::ClipboardText& read) { answer.add(read.error.value_or("text")); });
    seat.tap(KEY_B);
    expect("key_pressed key=b");
    EXPECT_EQ(answer.text(), "");
    EXPECT_TRUE(eventually([&] { return contains(answer.text(), "did not answer"); }));
    app.read_clipboard(
        [](const ms::ClipboardText&) { ADD_FAILURE() << "The quit waited for it."; });
    app.main_queue().sync([] {});
  });
}

TEST_P(X11Transfers, APasterThatVanishesOrStallsHoldsUpNoOther) {
  Script app{on_display()};
  use(app, [&] {
    for (const std::size_t size : {5U, 20'000'000U}) {
      const std::string text(size, 'x');
      app.set_clipboard(text);
      app.main_queue().sync([] {});
      peer.ask_for_text(true);
      peer.ask_for_text(false);
      EXPECT_TRUE(paste() == text);
    }
  });
}

TEST_P(X11Transfers, AManagerGetsTheTextAtExitAndOneThatHangsIsLeft) {
  peer.own("CLIPBOARD_MANAGER");
  const auto copy_and_quit = [] {
    Script app{for_frames(1, on_display())};
    app.set_clipboard("kept");
    EXPECT_EQ(app.run(), 0);
  };
  std::thread manager{[&] { EXPECT_EQ(peer.answer_request(std::nullopt), "kept"); }};
  copy_and_quit();
  manager.join();
  copy_and_quit();
}

TEST_P(X11Transfers, ADropArrivesAndABadSourceStopsNothing) {
  const LogCapture log;
  Script app{on_display()};
  use(app, [&] {
    const std::uintptr_t window = app.window().native_handles().window;
    peer.drop_on(window);
    peer.answer_request("# A comment\r\nfile://host/a%20b\r\nfile://no-slash\r\nfile:///c%\n");
    expect(R"(files_dropped paths=["/a b", "/c%"])");
    EXPECT_TRUE(peer.drop_was_accepted());

    peer.drop_on(window, true);
    seat.tap(KEY_B);
    expect("key_pressed key=b");
    EXPECT_TRUE(eventually([&] { return contains(log.text(), "A drop was ignored"); }));
  });
}

}  // namespace
