#include "breakout.hpp"

#include <epoxy/gl.h>

#include <cmath>
#include <fstream>

#include "canvas.hpp"
#include "menu.hpp"

namespace ms = mainspring;

namespace {

constexpr std::string_view own_level =
    "##########\n#.######.#\n##########\n.########.\n..##..##..\n";

std::string read_level(const std::filesystem::path& file) {
  if (file.empty()) return std::string{own_level};
  std::ifstream stream{file, std::ios::binary};
  std::string text(4096, '\0');  // Far more than any level takes.
  text.resize(static_cast<std::size_t>(stream.read(text.data(), std::ssize(text)).gcount()));
  if (!stream.eof()) throw std::runtime_error("Cannot read a level from " + file.string() + ".");
  return text;
}

Box blend(Box from, const Box& to, double share) {
  from.x = std::lerp(from.x, to.x, share);
  from.y = std::lerp(from.y, to.y, share);
  return from;
}

}  // namespace

Breakout::Breakout(const std::filesystem::path& level_file)
    : Application({.window = {.title = "Breakout", .size = {800, 600}}, .step_rate = 120}) {
  spawn(load(level_file));
}

ms::Task<> Breakout::load(std::filesystem::path file) {
  co_await ms::global_queue(ms::Priority::blocking);
  // A recording holds the text, so it replays without the file.
  post_event(parse_level(ms::recorded("level", [&] { return read_level(file); })));
}

void Breakout::on_event(ms::Event& event) {
  ms::EventDispatcher{event}
      .dispatch<Level>([&](const Level& level) { game_.bricks = level_ = level; })
      .dispatch<ms::WindowFocused>([&](const ms::WindowFocused& focus) {
        if (!focus.focused) show_menu(true);
      })
      .dispatch<ms::KeyPressed>([&](const ms::KeyPressed& key) {
        if (key.key == ms::Key::p && !key.repeat) show_menu(menu_ == nullptr);
      })
      .dispatch<ms::GamepadPressed>([&](const ms::GamepadPressed& pad) {
        if (pad.button == ms::GamepadButton::start) show_menu(menu_ == nullptr);
      });
  const bool slow = raw_input().down(ms::Key::s) || raw_input().down(ms::GamepadButton::x);
  set_time_scale(slow ? speed_ / 4 : speed_);
}

void Breakout::show_menu(bool shown) {
  if (shown && menu_ == nullptr) menu_ = &push_overlay<Menu>(speed_);
  if (!shown && menu_ != nullptr) remove_layer(*std::exchange(menu_, nullptr));
}

void Breakout::on_step(ms::Step& step) {
  ball_before_ = game_.ball;
  paddle_before_ = game_.paddle;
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
  follows_pointer_ = controls.point || (follows_pointer_ && controls.steer == 0);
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
  const bool over = !level_.empty() && game_.is_over();
  window().set_title(
      fmt::format("Breakout - {} points{}", game_.score, over ? ". Serve to play again" : ""));

  frame.checksum([&] { return game_.checksum(); });

  Game shown = game_;
  shown.ball = blend(ball_before_, game_.ball, frame.interpolation());
  shown.paddle = blend(paddle_before_, game_.paddle, frame.interpolation());
  frame.draw([shown, fit = Fit{window().size()}, pointer = frame.input().pointer(),
              late = follows_pointer_ && menu_ == nullptr](ms::Gpu& gpu) mutable {
    // The paddle is drawn where the pointer is by now. The game hears of that in its next step.
    if (late) shown.place_paddle((pointer.x + gpu.late_pointer().x - fit.left) / fit.scale);
    static constexpr std::array colors{0xE5484DU, 0xF2994AU, 0xF2C94CU, 0x46A758U, 0x3E8BDDU};
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    fill(gpu, {0, 0, Game::width, Game::height}, 0x141A26);
    for (const Brick& brick : shown.bricks)
      fill(gpu, brick.box, colors.at(static_cast<std::size_t>(brick.row) % colors.size()));
    for (int life = 0; life < shown.lives; ++life) fill(gpu, {8.0 + 10 * life, 8, 6, 6}, 0x8A94A8);
    fill(gpu, shown.paddle, 0xDDE3EE);
    fill(gpu, shown.ball, 0xFFFFFF);
  });
}
