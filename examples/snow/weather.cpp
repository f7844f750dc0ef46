#include "weather.hpp"

#include <algorithm>
#include <cmath>
#include <mainspring/dispatch.hpp>
#include <numbers>

namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;
constexpr float margin = 0.04F;  // Flakes live a little beyond the window's edges.
constexpr float deepest_snow = 0.13F;
constexpr float last_column = Scene::columns - 1;

/// From 0 to 1. Each flake has a seed of its own, so threads share no generator.
float random(std::uint32_t& seed) {
  seed = seed * 1664525U + 1013904223U;
  const std::uint32_t mixed = (seed ^ seed >> 15U) * 2246822519U;
  return static_cast<float>(mixed >> 8U) / 16777216.0F;
}

std::size_t column_at(float x) {
  return static_cast<std::size_t>(std::lround(std::clamp(x, 0.0F, 1.0F) * last_column));
}

float bare_ground(std::size_t column) {
  const float x = static_cast<float>(column) / last_column;
  return 0.935F + 0.022F * std::sin(5.1F * x + 3.6F) + 0.008F * std::sin(13 * x);
}

}  // namespace

Weather::Weather(std::size_t flakes) : flakes_(flakes) {
  for (std::size_t index = 0; index < flakes; ++index) {
    Flake& flake = flakes_[index];
    flake.seed = static_cast<std::uint32_t>(index) * 2654435761U;
    flake.place = {random(flake.seed) * (1 + 2 * margin) - margin, random(flake.seed) * 0.9F};
    flake.phase = random(flake.seed) * turn;
    // Most are far away, as in a real fall, and a very few drift right past the eye.
    const float rank = (static_cast<float>(index) + 0.5F) / static_cast<float>(flakes);
    flake.depth =
        0.45F * rank * rank + 0.2F * std::pow(rank, 12.0F) + 0.35F * std::pow(rank, 90.0F);
  }
  for (std::size_t column = 0; column < Scene::columns; ++column)
    ground_[column] = bare_ground(column);
}

void Weather::gust(Vec centre) {
  gusts_[gust_count_++ % gusts_.size()] = {centre, 0};
  for (std::size_t column = 0; column < Scene::columns; ++column) {  // It digs into the drift.
    const float distance =
        std::hypot((static_cast<float>(column) / last_column - centre.x) * aspect_,
                   ground_[column] - centre.y);
    fresh_[column] *= 1 - 0.8F * std::exp(-distance * distance / 0.012F);
  }
}

Vec Weather::air_at(const Flake& flake) const {
  const float nearness = 0.25F + 1.3F * flake.depth;
  const float eddy =
      std::sin(flake.place.y * 7 + flake.place.x * 3 +
               static_cast<float>(std::fmod(time_ * 0.6, static_cast<double>(turn))));
  Vec air{(wind_ + 0.025F * eddy + 0.035F * std::sin(flake.phase)) * nearness,
          (0.14F + 0.015F * std::cos(2 * flake.phase)) * nearness};

  for (const Gust& gust : gusts_) {
    if (gust.age > 2) continue;
    // A ring that spreads and fades, pushing outwards and curling as it goes.
    const Vec away{(flake.place.x - gust.centre.x) * aspect_, flake.place.y - gust.centre.y};
    const float distance = std::sqrt(away.x * away.x + away.y * away.y) + 0.01F;
    const float off_ring = (distance - 0.45F * gust.age) / 0.16F;
    const float push =
        2.2F * nearness * std::exp(-off_ring * off_ring - 2.5F * gust.age) / distance;
    air.x += push * (away.x - 0.7F * away.y);
    air.y += push * (away.y + 0.7F * away.x);
  }
  return air;
}

Scene::Sprite Weather::move(Flake& flake, float seconds) const {
  const Vec air = air_at(flake);
  const float drag = std::min(1.0F, 4 * seconds);
  flake.speed.x += (air.x - flake.speed.x) * drag;
  flake.speed.y += (air.y - flake.speed.y) * drag;
  flake.place.x += flake.speed.x * seconds / aspect_;
  flake.place.y += flake.speed.y * seconds;
  flake.place.x -= std::floor((flake.place.x + margin) / (1 + 2 * margin)) * (1 + 2 * margin);
  flake.phase = std::fmod(flake.phase + seconds * (0.9F + flake.depth), turn);

  // Far flakes sink out of sight in the valley, middle ones settle, and near ones pass in front.
  const std::size_t column = column_at(flake.place.x);
  const bool settles = flake.depth > 0.25F && flake.depth < 0.6F;
  float floor =
      flake.depth <= 0.25F ? std::min(0.78F + 0.6F * flake.depth, ground_[column]) : 1 + margin;
  if (settles) floor = ground_[column];
  flake.landed_on = -1;
  if (flake.place.y > floor) {
    if (settles) flake.landed_on = static_cast<int>(column);
    flake.place = {random(flake.seed) * (1 + 2 * margin) - margin,
                   -margin * (1 + random(flake.seed))};
  }
  const float fading = settles ? 1 : std::min(1.0F, (floor - flake.place.y) / 0.04F);
  return {flake.place, flake.depth, fading * (0.85F + 0.15F * std::sin(3 * flake.phase))};
}

void Weather::settle(float seconds) {
  const float share = 16 / static_cast<float>(std::max<std::size_t>(flakes_.size(), 500));
  for (const Flake& flake : flakes_) {
    if (flake.landed_on < 0) continue;
    float& depth = fresh_[static_cast<std::size_t>(flake.landed_on)];
    depth += share * (1 - depth / deepest_snow);
  }
  // Heaps slump into drifts, which creep with the wind.
  const float slump = std::min(0.3F, 14 * seconds);
  const float creep = std::clamp(wind_ * 6 * seconds, -0.1F, 0.1F);
  const auto before = fresh_;
  for (std::size_t column = 0; column < Scene::columns; ++column) {
    const float left = before[column > 0 ? column - 1 : 0];
    const float right = before[std::min(column + 1, Scene::columns - 1)];
    fresh_[column] += slump * (left + right - 2 * before[column]) + creep * (left - right) / 2;
    ground_[column] = bare_ground(column) - fresh_[column];
  }
}

void Weather::advance(float seconds, float aspect, Scene& scene) {
  seconds = std::min(seconds, 0.05F);  // After a stall, go on from where it was.
  time_ += static_cast<double>(seconds);
  aspect_ = aspect;
  const float wanted = pointer_ ? 0.7F * (std::clamp(pointer_->x, 0.0F, 1.0F) - 0.5F)
                                : static_cast<float>(0.03 + 0.05 * std::sin(time_ * 0.3));
  wind_ += (wanted - wind_) * 2 * seconds;
  for (Gust& gust : gusts_) gust.age += seconds;

  scene.flakes.resize(flakes_.size());
  mainspring::parallel_for(flakes_.size(), [&](std::size_t index) {
    scene.flakes[index] = move(flakes_[index], seconds);
  });
  settle(seconds);
  scene.ground = ground_;
  scene.time = static_cast<float>(std::fmod(time_, 3600.0));
}
