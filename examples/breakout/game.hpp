#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// In a field of 400 by 300 units, from its top left.
struct Box {
  double x, y, width, height;

  [[nodiscard]] bool overlaps(const Box& other) const {
    return x < other.x + other.width && other.x < x + width && y < other.y + other.height &&
           other.y < y + height;
  }
};

struct Brick {
  Box box;
  int row;
};

using Level = std::vector<Brick>;

/// Rows of `#` for a brick and `.` for a gap. Throws `std::runtime_error` with the line's number.
[[nodiscard]] Level parse_level(std::string_view text);

/// The rules. They know nothing of windows or of time beyond one step.
struct Game {
  static constexpr double width = 400;
  static constexpr double height = 300;

  struct Controls {
    double steer = 0;               ///< From -1 to 1.
    std::optional<double> point{};  ///< Or where the paddle's middle should be.
    bool serve = false;
  };

  void step(const Controls& controls, double seconds);
  /// A ball that rests on it goes along.
  void place_paddle(double middle);
  [[nodiscard]] std::uint64_t checksum() const;
  [[nodiscard]] bool is_over() const { return lives == 0 || bricks.empty(); }

  Level bricks{};
  Box paddle{170, 280, 60, 6};
  Box ball{197, 274, 6, 6};
  double speed_x = 0, speed_y = 0;  ///< Zero while the ball rests on the paddle.
  int lives = 3;
  int score = 0;

 private:
  void fly(double& position, double& speed, double seconds);
};
