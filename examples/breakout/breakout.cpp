#include "breakout.hpp"

#include <epoxy/gl.h>

#include <cmath>
#include <fstream>

namespace ms = mainspring;

namespace {

constexpr std::string_view own_level =
    "##########\n#.######.#\n##########\n.########.\n..##..##..\n";

/// The field, as large as fits in the middle of `room`.
struct Fit {
  explicit Fit(auto room)
      : scale(std::min(room.width / Game::width, room.height / Game::height)),
        left((room.width - scale * Game::width) / 2),
        top((room.height - scale * Game::height) / 2) {}
  double scale, left, top;
};

void fill(ms::Gpu& gpu, Box box, unsigned rgb) {
  const Fit fit{gpu.framebuffer_size()};
  const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
  const auto part = [rgb](unsigned shift) { return static_cast<float>(rgb >> shift & 255U) / 255; };
  glEnable(GL_SCISSOR_TEST);
  glScissor(whole(fit.left + fit.scale * box.x),
            whole(fit.top + fit.scale * (Game::height - box.y - box.height)),
            whole(fit.scale * box.width), whole(fit.scale * box.height));
  glClearColor(part(16), part(8), part(0), 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

Box blend(Box from, const Box& to, double share) {
  from.x = std::lerp(from.x, to.x, share);
  from.y = std::lerp(from.y, to.y, share);
  return from;
}

}  // namespace

/// Keeps the input from the game, and shows that it stands still.
class Breakout::Pause final : public ms::Layer {
  void on_event(ms::Event& event) override { event.handled = event.in(ms::Category::input); }
  void on_update(ms::Frame& frame) override {
    frame.draw([](ms::Gpu& gpu) {
      for (const double x : {183.0, 205.0}) fill(gpu, {x, 150, 12, 44}, 0xFFFFFF);
    });
  }
};

Breakout::Breakout(const std::filesystem::path& level_file)
    : Application({.window = {.title = "Breakout", .size = {800, 600}}, .step_rate = 120}) {
  spawn(load(level_file));
}

ms::Task<> Breakout::load(std::filesystem::path file) {
  co_await ms::global_queue(ms::Priority::blocking);
  std::string text{own_level};
  if (!file.empty()) {
    std::ifstream stream{file, std::ios::binary};
    text.resize(4096);  // Far more than any level takes.
    text.resize(static_cast<std::size_t>(stream.read(text.data(), std::ssize(text)).gcount()));
    if (!stream.eof()) throw std::runtime_error("Cannot read a level from " + file.string() + ".");
  }
  post_event(parse_level(text));  // As an event, so that a replay gives it to the same frame.
}

void Breakout::on_event(ms::Event& event) {
  ms::EventDispatcher{event}
      .dispatch<Level>([&](const Level& level) { game_.bricks = level_ = level; })
      .dispatch<ms::WindowFocused>([&](const ms::WindowFocused& focus) {
        if (!focus.focused && pause_ == nullptr) pause_ = &push_overlay<Pause>();
      });
}

void Breakout::on_step(ms::Step& step) {
  ball_before_ = game_.ball;
  paddle_before_ = game_.paddle;
  if (pause_ != nullptr) return;
  const ms::Input& input = step.input();
  Game::Controls controls{
      .steer = input.axis(ms::GamepadAxis::left_x) + (input.down(ms::Key::right) ? 1 : 0) -
               (input.down(ms::Key::left) ? 1 : 0),
      .serve = input.pressed(ms::Key::space) || input.pressed(ms::MouseButton::left) ||
               input.pressed(ms::GamepadButton::a)};
  if (input.pointer_delta() != ms::Point{}) {
    const Fit fit{window().size()};
    controls.point = (input.pointer().x - fit.left) / fit.scale;
  }
  if (game_.is_over() && controls.serve) {
    game_ = {.bricks = level_};
  } else {
    game_.step(controls, step.delta_seconds());
  }
}

void Breakout::on_update(ms::Frame& frame) {
  const ms::Input& input = frame.raw_input();
  if (input.pressed(ms::Key::escape)) quit();
  if (input.pressed(ms::Key::f11)) {
    window().set_fullscreen(window().state().fullscreen ? std::nullopt
                                                        : std::optional{ms::Fullscreen{}});
  }
  if (input.pressed(ms::Key::p) || input.pressed(ms::GamepadButton::start)) {
    if (pause_ != nullptr) remove_layer(*pause_);
    pause_ = pause_ != nullptr ? nullptr : &push_overlay<Pause>();
  }
  const bool over = !level_.empty() && game_.is_over();
  window().set_title(fmt::format("Breakout - {} points{}", game_.score,
                                 over                ? ". Serve to play again"
                                 : pause_ != nullptr ? ". P goes on"
                                                     : ""));

  frame.draw([bricks = game_.bricks, lives = game_.lives,
              ball = blend(ball_before_, game_.ball, frame.interpolation()),
              paddle = blend(paddle_before_, game_.paddle, frame.interpolation())](ms::Gpu& gpu) {
    static constexpr std::array colors{0xE5484DU, 0xF2994AU, 0xF2C94CU, 0x46A758U, 0x3E8BDDU};
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    fill(gpu, {0, 0, Game::width, Game::height}, 0x141A26);
    for (const Brick& brick : bricks)
      fill(gpu, brick.box, colors.at(static_cast<std::size_t>(brick.row) % colors.size()));
    for (int life = 0; life < lives; ++life) fill(gpu, {8.0 + 10 * life, 8, 6, 6}, 0x8A94A8);
    fill(gpu, paddle, 0xDDE3EE);
    fill(gpu, ball, 0xFFFFFF);
  });
}
