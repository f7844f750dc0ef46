#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene.hpp"

/// The simulation. It depends only on its inputs, and not on how many threads share the work.
class Weather {
 public:
  explicit Weather(std::size_t flakes);

  void steer(Vec pointer) { pointer_ = pointer; }
  void gust(Vec centre);
  void advance(float seconds, float aspect, Scene& scene);

 private:
  struct Flake {
    Vec place;
    Vec speed;
    float depth = 0;
    float phase = 0;
    std::uint32_t seed = 0;
    int landed_on = -1;
  };

  struct Gust {
    Vec centre;
    float age = 100;
  };

  [[nodiscard]] Vec air_at(const Flake& flake) const;
  Scene::Sprite move(Flake& flake, float seconds) const;
  void settle(float seconds);

  std::vector<Flake> flakes_;
  std::array<float, Scene::columns> ground_{};
  std::array<float, Scene::columns> fresh_{};  // The depth of new snow on it.
  std::array<Gust, 4> gusts_{};
  std::size_t gust_count_ = 0;
  std::optional<Vec> pointer_;
  float wind_ = 0.03F;
  float aspect_ = 1;
  double time_ = 0;
};
