#include <GLFW/glfw3.h>
#include <SDL3/SDL.h>

#include <mainspring/mainspring.hpp>

#include "latency/probe.hpp"

extern "C" wl_display* glfwGetWaylandDisplay();
extern "C" wl_surface* glfwGetWaylandWindow(GLFWwindow* window);

void run_glfw(Probe& probe, bool wait_for_callback) {
  static int presses = 0;
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_WAYLAND);
  glfwInit();
  GLFWwindow* const window =
      glfwCreateWindow(window_width, window_height, "glfw", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(wait_for_callback ? 0 : 1);
  glfwSetKeyCallback(window, [](GLFWwindow* in, int key, int /*code*/, int action, int /*mods*/) {
    if (key == GLFW_KEY_SPACE && action == GLFW_PRESS) ++presses;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(in, GLFW_TRUE);
  });
  probe.attach(glfwGetWaylandDisplay(), glfwGetWaylandWindow(window));
  while (glfwWindowShouldClose(window) == GLFW_FALSE) {
    glfwPollEvents();
    probe.update();
    probe.draw(presses);
    glfwSwapBuffers(window);
    if (wait_for_callback) probe.wait_for_callback();
  }
}

void run_sdl3(Probe& probe) {
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "wayland");
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Window* const window =
      SDL_CreateWindow("sdl3", window_width, window_height, SDL_WINDOW_OPENGL);
  if (window == nullptr || SDL_GL_CreateContext(window) == nullptr) {
    throw std::runtime_error(SDL_GetError());
  }
  SDL_GL_SetSwapInterval(1);
  const auto property = [&](const char* name) {
    return SDL_GetPointerProperty(SDL_GetWindowProperties(window), name, nullptr);
  };
  probe.attach(static_cast<wl_display*>(property(SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER)),
               static_cast<wl_surface*>(property(SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER)));
  for (int presses = 0;;) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type != SDL_EVENT_KEY_DOWN || event.key.repeat) continue;
      if (event.key.scancode == SDL_SCANCODE_ESCAPE) return;
      if (event.key.scancode == SDL_SCANCODE_SPACE) ++presses;
    }
    probe.update();
    probe.draw(presses);
    SDL_GL_SwapWindow(window);
  }
}

namespace {

class Measured final : public ms::Application {
 public:
  Measured(Probe& probe, const std::string& variant)
      : Application({.window = {.size = {window_width, window_height},
                                .frame_callbacks = !variant.starts_with("swap_returns")},
                     .threads = ms::from_name<ms::Threads>(variant).value_or(ms::Threads::frame)}),
        probe_(probe) {
    struct Stepped final : ms::Layer {
      void on_step(ms::Step& step) override { keep(step.input().down(ms::Key::space)); }
    };
    if (variant.ends_with("stepped")) push_layer<Stepped>();
    const ms::NativeHandles native = window().native_handles();
    probe.attach(static_cast<wl_display*>(native.display),
                 std::bit_cast<wl_surface*>(native.window));
  }

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    presses_ += frame.input().presses(ms::Key::space);
    probe_.update();
    frame.draw([this, presses = presses_] { probe_.draw(presses); });
  }

  Probe& probe_;
  int presses_ = 0;
};

}  // namespace

void run_ours(Probe& probe, const std::string& variant) { Measured{probe, variant}.run(); }
