#pragma once

namespace shaders {

inline constexpr const char* whole_window = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";

// Places are in window heights, with x from the middle and y up from the bottom.
inline constexpr const char* landscape = R"(
uniform vec2 size;
out vec4 color;

float hash(vec2 p) {
  uint h = uint(int(p.x) + 4096) * 374761393u + uint(int(p.y) + 4096) * 668265263u;
  h = (h ^ (h >> 13u)) * 1274126177u;
  return float((h ^ (h >> 16u)) & 0xFFFFu) / 65535.0;
}

float noise(vec2 p) {
  vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
             mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

float rough(vec2 p) { return 0.57 * noise(p) + 0.29 * noise(p * 2.1) + 0.14 * noise(p * 4.3); }

// 1 inside a shape and 0 outside, with an edge one pixel wide.
float inside(float depth) { return clamp(depth * size.y + 0.5, 0.0, 1.0); }

float box(vec2 p, vec2 centre, vec2 reach) {
  vec2 d = reach - abs(p - centre);
  return inside(min(d.x, d.y));
}

vec3 sky(vec2 p) {
  vec3 c = mix(vec3(0.17, 0.25, 0.42), vec3(0.015, 0.03, 0.10), smoothstep(0.2, 0.95, p.y));

  float hem = p.y - 0.58 - 0.09 * sin(p.x * 3.1 + 3.6) - 0.03 * sin(p.x * 8.0);
  float rays = 0.45 + 0.55 * rough(vec2(p.x * 22.0 + hem * 9.0, 3.0));
  float aurora = smoothstep(-0.05, 0.03, hem) * exp(-max(hem, 0.0) * 8.0) * rays;
  c += mix(vec3(0.05, 0.42, 0.30), vec3(0.25, 0.10, 0.45), smoothstep(0.02, 0.22, hem)) *
       aurora * smoothstep(0.35, -0.45, p.x);

  vec2 cell = floor(p * 46.0);
  vec2 star = (cell + 0.2 + 0.6 * vec2(hash(cell + 7.0), hash(cell + 19.0))) / 46.0;
  c += vec3(0.8, 0.85, 1.0) * pow(hash(cell), 9.0) * smoothstep(0.4, 0.8, p.y) *
       exp(-dot(p - star, p - star) * 5e5);

  float moon = distance(p, vec2(0.36, 0.77));
  c += vec3(0.45, 0.52, 0.70) * (0.55 * exp(-moon * 15.0) + 0.22 * exp(-moon * 4.0));
  float seas = smoothstep(0.4, 0.75, rough(p * 38.0));
  return mix(c, vec3(0.99, 0.98, 0.92) - vec3(0.15, 0.13, 0.06) * seas, inside(0.046 - moon));
}

float ridge(float x) {
  return 0.37 - 0.17 * abs(2.0 * noise(vec2(x * 2.6, 11.0)) - 1.0) + 0.10 * rough(vec2(x * 7.0, 2.0));
}

vec3 mountains(vec3 c, vec2 p) {
  float top = ridge(p.x), below = top - p.y;
  float slant = p.x + below * (rough(p * 14.0) - 0.5) * 1.4;
  float lit = smoothstep(-0.012, 0.012, ridge(slant - 0.02) - ridge(slant + 0.02));
  vec3 rock = mix(vec3(0.10, 0.14, 0.28), vec3(0.38, 0.46, 0.66), lit);
  return mix(c, mix(rock, vec3(0.19, 0.27, 0.44), smoothstep(0.0, 0.15, below)), inside(below));
}

float hill(float x, float level) {
  return level + 0.022 * sin(x * 3.3 + level * 31.0) + 0.008 * sin(x * 8.0 + level * 90.0);
}

vec3 pine(vec3 c, vec2 p, vec2 foot, float height, vec3 dark, vec3 snow) {
  vec2 q = (p - foot) / height;
  float tier = fract(q.y * 6.0 + abs(q.x) * 3.5);
  float reach = (1.0 - q.y) * (0.25 - 0.09 * tier) - abs(q.x);
  float laden = smoothstep(0.45, 0.1, tier) * smoothstep(-0.2, 0.15, q.x);
  return mix(c, mix(dark, snow, laden * 0.6), inside(reach * height) * step(-0.04, q.y));
}

vec3 forest(vec3 c, vec2 p, float level, float height, vec3 dark, vec3 snow) {
  float gap = height * 0.3;
  for (int step_aside = -1; step_aside <= 1; ++step_aside) {
    float place = floor(p.x / gap) + float(step_aside);
    float luck = hash(vec2(place, level * 100.0));
    float x = (place + 0.2 + 0.6 * luck) * gap;
    if (noise(vec2(x * 5.0, level * 70.0)) + luck * 0.3 < 0.45) continue;
    c = pine(c, p, vec2(x, hill(x, level)), height * (0.6 + 0.4 * fract(luck * 9.0)), dark, snow);
  }
  float below = hill(p.x, level) - p.y;
  return mix(c, snow * (1.0 - 2.2 * clamp(below, 0.0, 0.15)), inside(below));
}

vec3 cabin(vec3 c, vec2 p) {
  vec2 q = p - vec2(0.2, 0.128);
  vec2 spill = (q - vec2(0, -0.008)) * vec2(9, 42);
  c += vec3(0.55, 0.30, 0.02) * exp(-dot(spill, spill));
  float wisp = (q.x - 0.03 - 0.18 * (q.y - 0.1) - 0.02 * (rough(q * 30.0) - 0.5)) / (0.004 + 0.12 * abs(q.y - 0.1));
  c += 0.13 * exp(-wisp * wisp) * smoothstep(0.095, 0.11, q.y) * smoothstep(0.28, 0.1, q.y);
  c = mix(c, vec3(0.10, 0.08, 0.11), box(q, vec2(0.03, 0.08), vec2(0.006, 0.02)));
  float roof = 0.092 - 0.72 * abs(q.x) - q.y;
  vec3 logs = vec3(0.16, 0.10, 0.10) * (0.8 + 0.2 * sin(q.y * 800.0));
  c = mix(c, logs, box(q, vec2(0, 0.045), vec2(0.052, 0.045)) * inside(roof));
  c = mix(c, vec3(0.74, 0.81, 0.95), inside(0.007 - abs(roof)) * inside(0.066 - abs(q.x)));
  vec2 pane = vec2(abs(q.x) - 0.024, q.y - 0.026);
  c += vec3(0.9, 0.5, 0.12) * 0.5 * exp(-length(pane) * 55.0);
  return mix(c, vec3(1.0, 0.80, 0.40), box(abs(pane), vec2(0.0052), vec2(0.0042)));
}

void main() {
  vec2 p = (gl_FragCoord.xy - vec2(size.x / 2.0, 0)) / size.y;
  vec3 c = mountains(sky(p), p);
  c = forest(c, p, 0.215, 0.06, vec3(0.11, 0.17, 0.31), vec3(0.27, 0.36, 0.55));
  c = forest(c, p, 0.150, 0.12, vec3(0.05, 0.09, 0.19), vec3(0.39, 0.48, 0.69));
  c = cabin(c, p);
  float edge = size.x / size.y / 2.0;
  vec3 dark = vec3(0.02, 0.04, 0.09), snow = vec3(0.45, 0.55, 0.76);
  c = pine(c, p, vec2(0.19 - edge, 0.05), 0.33, dark, snow);
  c = pine(c, p, vec2(0.07 - edge, 0.03), 0.50, dark, snow);
  c = pine(c, p, vec2(edge - 0.06, 0.04), 0.38, dark, snow);
  color = vec4(c + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1);  // Dithered, against banding.
}
)";

inline constexpr const char* ground_vertex = R"(
layout(location = 0) in vec4 point;
out vec2 shape;  // The depth below the surface, and its slope.
void main() {
  shape = point.zw;
  gl_Position = vec4(2.0 * point.x - 1.0, 1.0 - 2.0 * point.y, 0, 1);
}
)";

inline constexpr const char* ground_fragment = R"(
uniform float time;
in vec2 shape;
out vec4 color;
void main() {
  vec3 snow = mix(vec3(0.80, 0.86, 0.98), vec3(0.47, 0.56, 0.79), min(shape.x * 7.0, 1.0));
  uint h = uint(gl_FragCoord.x) * 374761393u + uint(gl_FragCoord.y) * 668265263u;
  float grain = float(((h ^ (h >> 13u)) * 1274126177u) >> 16u) / 65535.0;
  float glint = step(0.996, grain) * abs(2.0 * fract(time * 0.4 + grain * 3000.0) - 1.0);
  color = vec4(snow + shape.y * 6.0 + 0.35 * glint + 0.015 * grain, 1) * min(shape.x * 300.0, 1.0);
}
)";

inline constexpr const char* flake_vertex = R"(
layout(location = 0) in vec4 sprite;
uniform float height;
flat out float opacity;
void main() {
  float depth = sprite.z;
  gl_Position = vec4(2.0 * sprite.x - 1.0, 1.0 - 2.0 * sprite.y, 0, 1);
  gl_PointSize = max(2.0, height * (0.004 + 0.009 * depth + 0.034 * pow(depth, 4.0)));
  // Far ones are lost in the haze, and near ones are out of focus.
  opacity = sprite.w * mix(0.3, 1.0, min(depth * 2.2, 1.0)) * (1.0 - 0.68 * smoothstep(0.55, 0.95, depth));
}
)";

inline constexpr const char* flake_fragment = R"(
flat in float opacity;
out vec4 color;
void main() {
  vec2 off = 2.0 * gl_PointCoord - 1.0;
  float body = max(1.0 - dot(off, off), 0.0);
  color = vec4(0.92, 0.95, 1, 1) * (opacity * body * body);
}
)";

}  // namespace shaders
