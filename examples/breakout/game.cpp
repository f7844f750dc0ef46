#include "game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>
#include <stdexcept>

Level parse_level(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::istringstream lines{std::string{text}};
  Level level;
  int row = 0;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty()) continue;
    if (row == 12 || line.size() > 10 || line.find_first_not_of("#.") != std::string::npos) {
      throw std::runtime_error(
          fmt::format("Line {} of the level: use up to 12 rows of up to 10 '#' or '.'.", number));
    }
    for (std::size_t column = 0; column < line.size(); ++column) {
      const Box box{1 + 40 * static_cast<double>(column), 30.0 + 14 * row, 38, 12};
      if (line[column] == '#') level.push_back({box, row});
    }
    ++row;
  }
  if (level.empty()) throw std::runtime_error("The level has no bricks.");
  return level;
}

void Game::place_paddle(double middle) {
  if (is_over()) return;
  paddle.x = std::clamp(middle - paddle.width / 2, 0.0, width - paddle.width);
  if (speed_y != 0) return;
  ball.x = paddle.x + (paddle.width - ball.width) / 2;
  ball.y = paddle.y - ball.height;
}

void Game::step(const Controls& controls, double seconds) {
  if (is_over()) return;
  place_paddle(
      controls.point.value_or(paddle.x + paddle.width / 2 + 320 * controls.steer * seconds));
  if (speed_y == 0) {
    if (controls.serve) speed_x = 60, speed_y = -200;
    return;
  }

  fly(ball.x, speed_x, seconds);
  fly(ball.y, speed_y, seconds);
  if (speed_y > 0 && ball.overlaps(paddle)) {  // The further from its middle, the flatter.
    const double middle = paddle.x + (paddle.width - ball.width) / 2;
    const double angle = (ball.x - middle) / (paddle.width * 0.55);
    const double speed = std::min(std::hypot(speed_x, speed_y) + 4, 380.0);
    speed_x = speed * std::sin(angle);
    speed_y = -speed * std::cos(angle);
  }
  if (ball.y > height) speed_x = speed_y = 0, --lives;
}

std::uint64_t Game::checksum() const {
  std::uint64_t sum = bricks.size();
  for (const double part : {paddle.x, ball.x, ball.y, speed_x, speed_y, 1.0 * lives, 1.0 * score}) {
    sum = sum * 1'000'003 + std::bit_cast<std::uint64_t>(part);
  }
  return sum;
}

/// One axis at a time, so that the ball turns back along the one on which it hit.
void Game::fly(double& position, double& speed, double seconds) {
  position += speed * seconds;
  const auto hits =
      std::erase_if(bricks, [&](const Brick& brick) { return brick.box.overlaps(ball); });
  score += 10 * static_cast<int>(hits);
  if (hits == 0 && ball.x >= 0 && ball.y >= 0 && ball.x + ball.width <= width) return;
  position -= speed * seconds;
  speed = -speed;
}
