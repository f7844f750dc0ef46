// Prints every event as a line of JSON. F1 to F3 block a thread, F4 throws, F5 reads the clipboard.

#include <epoxy/gl.h>

#include <cstdio>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>
#include <mainspring/replay.hpp>
#include <nlohmann/json.hpp>

#include "stall_keys.hpp"

namespace ms = mainspring;
using Json = nlohmann::ordered_json;

namespace {

class Events final : public ms::Application {
 public:
  explicit Events(bool print_frames)
      : Application({.window = {.title = "Events", .size = {640, 480}}}),
        print_frames_(print_frames) {
    push_layer<StallKeys>();
  }

 private:
  void on_event(ms::Event& event) override {
    print(Json::parse(ms::to_json(event)));
    ms::EventDispatcher{event}.dispatch<ms::KeyPressed>([&](const ms::KeyPressed& pressed) {
      if (pressed.repeat) return;
      if (pressed.key == ms::Key::escape) quit();
      if (pressed.key == ms::Key::f4) {
        ms::global_queue().async([] { throw std::runtime_error("F4 pressed"); });
      }
      if (pressed.key == ms::Key::f5) spawn(print_clipboard());
    });
  }

  ms::Task<> print_clipboard() {
    Json fields;
    try {
      const std::string text = co_await read_clipboard();
      fields["text"] = text;
    } catch (const ms::PlatformError& error) {
      fields["error"] = error.what();
    }
    print_now("clipboard", fields);
    request_frame();
  }

  void on_update(ms::Frame& frame) override {
    if (print_frames_) print_now("frame", Json::object());
    std::fflush(stdout);
    frame_ = frame.index() + 1;

    const float glow = frame.input().down(ms::MouseButton::left) ? 0.35F : 0.2F;
    frame.draw([glow] {
      glClearColor(0.1F, glow, glow + 0.1F, 1);
      glClear(GL_COLOR_BUFFER_BIT);
    });
  }

  void print_now(const char* type, const Json& fields) const {
    Json line{{"type", type},
              {"time_ns", ms::TimePoint{ms::Clock::now()}.time_since_epoch().count()},
              {"window", window().id()}};
    line.update(fields);
    print(std::move(line));
  }

  void print(Json line) const {
    line["frame"] = frame_;
    std::puts(line.dump().c_str());
  }

  bool print_frames_;
  std::uint64_t frame_ = 0;
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  bool print_frames = false;
  return Flags{"Prints every event as a line of JSON."}
      .add("--print-frames", print_frames, "Print a line for each update too")
      .create<Events>(arguments, print_frames);
}
