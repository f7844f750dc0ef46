// The entry point, layers and both logs. Space pauses, with an overlay that captures the pointer.

#include <epoxy/gl.h>

#include <cmath>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>

namespace ms = mainspring;

namespace {

void fill(int x, int y, int width, int height, std::array<float, 3> color) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(x, y, width, height);
  glClearColor(color[0], color[1], color[2], 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

/// A square that follows the pointer.
class World final : public ms::Layer {
  void on_attach() override { ms::log::info("World attached."); }
  void on_detach() override { ms::log::info("World detached."); }
  void on_event(ms::Event& event) override { ms::log::trace("World sees {}", event); }

  void on_update(ms::Frame& frame) override {
    const ms::Point pointer = frame.input().pointer();  // It stands still under the overlay.
    const ms::Size size = app().window().size();
    frame.draw([x = pointer.x / size.width, y = 1 - pointer.y / size.height](ms::Gpu& gpu) {
      const auto [width, height] = gpu.framebuffer_size();
      fill(0, 0, width, height, {0.09F, 0.11F, 0.16F});
      fill(static_cast<int>(x * width) - 20, static_cast<int>(y * height) - 20, 40, 40,
           {0.95F, 0.6F, 0.2F});
    });
  }
};

/// Takes all input while it is there, and removes itself on Space.
class Pause final : public ms::Layer {
  void on_attach() override { ms::log::warn("Paused. Press Space to go on."); }
  void on_detach() override { ms::log::info("Pause detached."); }

  void on_event(ms::Event& event) override {
    const auto* const pressed = event.get_if<ms::KeyPressed>();
    if (pressed != nullptr && pressed->key == ms::Key::space && !pressed->repeat) {
      app().remove_layer(*this);
    }
    event.handled = event.in(ms::Category::input);
  }

  void on_update(ms::Frame& frame) override {
    frame.draw([](ms::Gpu& gpu) {
      const auto [width, height] = gpu.framebuffer_size();
      for (const int x : {-35, 10}) fill(width / 2 + x, height / 2 - 45, 25, 90, {1, 1, 1});
    });
  }
};

class Sandbox final : public ms::Application {
 public:
  Sandbox() : Application({.window = {.title = "Sandbox", .size = {800, 600}}}) {
    push_layer<World>();
  }

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.raw_input().pressed(ms::Key::escape)) quit();
    if (frame.input().pressed(ms::Key::space)) push_overlay<Pause>();
  }
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  log::library.set_level(log::Level::debug);  // The library's own log is quiet by default.
  return Flags{"Layers and logs. Space pauses. Set MAINSPRING_LOG=trace to see each event."}
      .create<Sandbox>(arguments);
}
