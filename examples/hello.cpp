// The smallest program: a window that fades to blue, and quits on Escape.

#include <epoxy/gl.h>

#include <cmath>
#include <mainspring/mainspring.hpp>

namespace ms = mainspring;

class Hello final : public ms::Application {
 public:
  Hello() : Application({.window = {.title = "Hello", .size = {800, 600}}}) {}

  void on_event(ms::Event& event) override {
    ms::EventDispatcher{event}.dispatch<ms::KeyPressed>([&](const ms::KeyPressed& pressed) {
      if (pressed.key != ms::Key::escape) return false;
      quit();
      return true;  // Handled: no layer sees it.
    });
    ms::log::trace("{}", event);
  }

  void on_update(ms::Frame& frame) override {
    glClearColor(0, 0, static_cast<float>(std::fmod(frame.seconds(), 1.0)), 1);
    glClear(GL_COLOR_BUFFER_BIT);
  }
};

int main() { return ms::run<Hello>(); }
