#pragma once

#include <linux/input-event-codes.h>

#include "rig/process.hpp"
#include "support/gl.hpp"
#include "support/script.hpp"

/// A test with a real window. It notes each event, and clears to blue.
class Desktop : public EveryMode {
 protected:
  static ms::Options on_display() {
    return {.window = {.title = "Tested", .size = {320, 240}}, .threads = GetParam()};
  }

  /// Runs `user` beside the application, once its window has the focus.
  void use(Script& app, const std::function<void()>& user) {
    app.event = [this](const ms::Event& event) { events.add(to_string(event) + ";"); };
    app.push_layer<ScriptedLayer>().update = [](ms::Frame& frame) {
      frame.draw([](ms::Gpu& gpu) { Gl{gpu}.clear({0, 0, 255, 255}); });
    };
    EXPECT_EQ(0, app.run_beside([&] {
      EXPECT_TRUE(eventually([&] { return app.window().state().focused; }));
      app.wait_for_frames(2);
      user();
    }));
  }

  /// Waits for `text` among the events that follow the last one that was waited for.
  void expect(const std::string& text) {
    const bool came =
        eventually([&] { return events.text().find(text, read_) != std::string::npos; });
    ASSERT_TRUE(came) << "No \"" << text << "\" in: " << events.text().substr(read_);
    read_ = events.text().find(text, read_) + text.size();
  }

  static ms::ClipboardText read_clipboard(const Script& app) {
    Latch answered;
    ms::ClipboardText result;
    app.read_clipboard([&](const ms::ClipboardText& read) {
      result = read;
      answered.open();
    });
    answered.wait();
    return result;
  }

  Journal events;

 private:
  std::size_t read_ = 0;
};

/// Ends the display server of tests/rig/with-display.
void kill_display_server();

[[nodiscard]] std::size_t count_threads();
