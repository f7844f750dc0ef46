#include <SDL3/SDL.h>
#include <epoxy/gl.h>
#include <linux/input-event-codes.h>

#include <atomic>

#include "latency/game.hpp"
#include "latency/glfw_wayland.hpp"
#include "latency/keyboard.hpp"
#include "latency/tuned_loop.hpp"

namespace {

std::atomic<int> presses = 0;
std::atomic<bool> escaped = false;
int pointer_x = 0;

void press(std::uint32_t code) {
  if (code == KEY_SPACE) ++presses;
  if (code == KEY_ESC) escaped = true;
}

/// The usual accumulator: it runs the steps that have ended, and blends the last two.
Probe::Seen play() {
  static Game game;
  static ms::TimePoint before = ms::Clock::now();
  static double owed = 0;
  const ms::TimePoint now = ms::Clock::now();
  const double delta = ms::to_seconds(now - std::exchange(before, now));
  owed += delta * Game::step_rate;
  for (int steps = static_cast<int>(owed); steps > 0; --steps) game.step(presses.exchange(0));
  owed -= std::floor(owed);
  return game.draw(owed, delta);
}

void update_and_draw(
    Probe& probe, const std::function<void()>& before_draw = [] {}) {
  const Probe::Seen seen = probe.program == "game" ? play() : Probe::Seen{presses};
  const ms::TimePoint started = probe.update();
  before_draw();
  probe.draw(probe.program == "pointer" ? Probe::Seen{pointer_x} : seen, started);
}

/// Polls, updates, draws and swaps. `wait` comes before each poll.
void run_glfw(
    Probe& probe, int swap_interval, const std::function<void()>& wait,
    const std::function<void()>& before_draw = [] {}) {
  glfwInitHint(GLFW_PLATFORM, probe.on_x11() ? GLFW_PLATFORM_X11 : GLFW_PLATFORM_WAYLAND);
  glfwInit();
  GLFWwindow* const window =
      glfwCreateWindow(window_width, window_height, "glfw", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(swap_interval);
  glfwSetKeyCallback(window, [](GLFWwindow*, int key, int /*code*/, int action, int /*mods*/) {
    if (key == GLFW_KEY_SPACE && action == GLFW_PRESS) press(KEY_SPACE);
    if (key == GLFW_KEY_ESCAPE) press(KEY_ESC);
  });
  glfwSetCursorPosCallback(window, [](GLFWwindow*, double x, double /*y*/) {
    pointer_x = static_cast<int>(std::lround(x));
  });
  if (!probe.on_x11()) probe.attach(glfwGetWaylandDisplay(), glfwGetWaylandWindow(window));
  while (!escaped) {
    glfwPollEvents();
    update_and_draw(probe, before_draw);
    glfwSwapBuffers(window);
    wait();
  }
}

void run_sdl3(Probe& probe, bool double_buffer) {
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "wayland");
  SDL_SetHint(SDL_HINT_VIDEO_DOUBLE_BUFFER, double_buffer ? "1" : "0");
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
  while (!escaped) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type != SDL_EVENT_KEY_DOWN || event.key.repeat) continue;
      if (event.key.scancode == SDL_SCANCODE_ESCAPE) press(KEY_ESC);
      if (event.key.scancode == SDL_SCANCODE_SPACE) press(KEY_SPACE);
    }
    update_and_draw(probe);
    SDL_GL_SwapWindow(window);
  }
}

}  // namespace

bool run_peer(Probe& probe, const std::string& name) {
  TunedLoop tuned{probe};
  ms::TimePoint next = ms::Clock::now();
  const auto sleep = [&] { std::this_thread::sleep_until(next += 1'000'000'000ns / 60); };
  const std::map<std::string, std::function<void()>> peers{
      {"glfw", [&] { run_glfw(probe, 1, [] {}); }},
      {"glfw_polls_again",
       [&] {
         run_glfw(
             probe, 1, [] {}, glfwPollEvents);
       }},
      {"glfw_finish", [&] { run_glfw(probe, 1, [] { glFinish(); }); }},
      {"glfw_sleep", [&] { run_glfw(probe, 1, sleep); }},
      {"frame_callback", [&] { run_glfw(probe, 0, [&] { probe.wait_for_callback(); }); }},
      {"tuned", [&] { run_glfw(probe, 0, [&] { tuned.wait_for_start(); }); }},
      {"sdl3", [&] { run_sdl3(probe, false); }},
      {"sdl3_double_buffer", [&] { run_sdl3(probe, true); }}};
  if (!peers.contains(name)) return false;
  listen_for_key_signals(press);
  peers.at(name)();
  return true;
}
