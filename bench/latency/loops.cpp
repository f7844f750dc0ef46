#include <GLFW/glfw3.h>
#include <SDL3/SDL.h>

#include <mainspring/mainspring.hpp>
#include <mainspring/platform/backend.hpp>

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

/// A GLFW window that gives out no native handles. The library then finds no display clock, and has
/// to infer one from the swaps, as it does on the other systems.
class PlainWindow final : public ms::BackendWindow, ms::GlContext {
 public:
  PlainWindow(ms::WindowHost host, Probe& probe) : host_(host) {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(
        window_, [](GLFWwindow* in, int key, int /*code*/, int action, int /*mods*/) {
          const ms::WindowHost& to = static_cast<PlainWindow*>(glfwGetWindowUserPointer(in))->host_;
          if (action == GLFW_PRESS) to.emit(ms::KeyPressed{static_cast<ms::Key>(key)});
          if (action == GLFW_RELEASE) to.emit(ms::KeyReleased{static_cast<ms::Key>(key)});
        });
    probe.attach(glfwGetWaylandDisplay(), glfwGetWaylandWindow(window_));
  }

 private:
  [[nodiscard]] ms::WindowState first_state() const override {
    return {{window_width, window_height}, {window_width, window_height}};
  }
  void apply(const ms::WindowChanges& /*changes*/) override {}
  ms::GlContext* context() override { return this; }
  void bind() override { glfwMakeContextCurrent(window_), glfwSwapInterval(1); }
  void unbind() noexcept override { glfwMakeContextCurrent(nullptr); }
  [[nodiscard]] ms::Window::GlFunction find_function(const char* name) const override {
    return glfwGetProcAddress(name);
  }
  void swap(bool /*wait_for_vsync*/) override { glfwSwapBuffers(window_); }

  ms::WindowHost host_;
  GLFWwindow* window_ = glfwCreateWindow(window_width, window_height, "plain", nullptr, nullptr);
};

class PlainBackend final : public ms::Backend {
 public:
  PlainBackend(ms::BackendHost /*host*/, Probe& probe) : probe_(probe) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_WAYLAND);
    glfwInit();
  }

 private:
  std::unique_ptr<ms::BackendWindow> open_window(const ms::WindowOptions& /*options*/,
                                                 ms::WindowHost host) override {
    return std::make_unique<PlainWindow>(host, probe_);
  }
  void wait_events(ms::TimePoint deadline) override {
    deadline == ms::never
        ? glfwWaitEvents()
        : glfwWaitEventsTimeout(std::max(0.0, ms::to_seconds(deadline - ms::Clock::now())));
  }
  void wake() noexcept override { glfwPostEmptyEvent(); }

  Probe& probe_;
};

ms::Options options_for(Probe& probe, const std::string& variant) {
  ms::Options options{.window = {.size = {window_width, window_height}},
                      .threads = ms::from_name<ms::Threads>(variant).value_or(ms::Threads::frame)};
  if (variant.starts_with("swap_returns")) {
    options.platform = [&probe] { return ms::Platform::make<PlainBackend>(probe); };
  }
  return options;
}

class Measured final : public ms::Application {
 public:
  Measured(Probe& probe, const std::string& variant)
      : Application(options_for(probe, variant)), probe_(probe) {
    struct Stepped final : ms::Layer {
      void on_step(ms::Step& step) override { keep(step.input().down(ms::Key::space)); }
    };
    if (variant.ends_with("stepped")) push_layer<Stepped>();
    const ms::NativeHandles native = window().native_handles();
    if (native.display == nullptr) return;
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
