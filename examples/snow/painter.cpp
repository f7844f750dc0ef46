#include "painter.hpp"

#include <algorithm>
#include <utility>

#include "shaders.hpp"

Painter::Painter()
    : landscape_(shaders::whole_window, shaders::landscape),
      ground_(shaders::ground_vertex, shaders::ground_fragment),
      flakes_(shaders::flake_vertex, shaders::flake_fragment) {
  glGenVertexArrays(1, &vertices_);
  glGenBuffers(1, &buffer_);
  glGenFramebuffers(1, &backdrop_);
  glGenRenderbuffers(1, &backdrop_pixels_);
}

Painter::~Painter() {
  glDeleteRenderbuffers(1, &backdrop_pixels_);
  glDeleteFramebuffers(1, &backdrop_);
  glDeleteBuffers(1, &buffer_);
  glDeleteVertexArrays(1, &vertices_);
}

void Painter::paint(const Scene& scene, mainspring::PixelSize size) {
  glBindVertexArray(vertices_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  // While a resize goes on, the old landscape is stretched.
  const bool steady = std::exchange(size_, size) == size || backdrop_size_.width == 0;
  if (steady && size != backdrop_size_) paint_landscape(size);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, backdrop_);
  glBlitFramebuffer(0, 0, backdrop_size_.width, backdrop_size_.height, 0, 0, size.width,
                    size.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);

  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnableVertexAttribArray(0);
  paint_ground(scene);
  paint_flakes(scene);
  glDisableVertexAttribArray(0);
  glDisable(GL_BLEND);
}

void Painter::paint_landscape(mainspring::PixelSize size) {
  backdrop_size_ = size;
  glBindRenderbuffer(GL_RENDERBUFFER, backdrop_pixels_);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
  glBindFramebuffer(GL_FRAMEBUFFER, backdrop_);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                            backdrop_pixels_);
  landscape_.use();
  glUniform2f(landscape_.uniform("size"), static_cast<float>(size.width),
              static_cast<float>(size.height));
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Painter::paint_ground(const Scene& scene) {
  // A strip of triangles, between the top of the snow and the bottom of the window.
  std::array<std::array<float, 4>, 2 * Scene::columns> strip{};
  for (std::size_t column = 0; column < Scene::columns; ++column) {
    const float x = static_cast<float>(column) / (Scene::columns - 1);
    const float top = scene.ground[column];
    const float slope = scene.ground[std::min(column + 4, Scene::columns - 1)] -
                        scene.ground[column < 4 ? 0 : column - 4];
    strip[2 * column] = {x, top, 0, slope};
    strip[2 * column + 1] = {x, 1, 1 - top, 0};
  }
  glBufferData(GL_ARRAY_BUFFER, sizeof strip, strip.data(), GL_STREAM_DRAW);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  ground_.use();
  glUniform1f(ground_.uniform("time"), scene.time);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, strip.size());
}

void Painter::paint_flakes(const Scene& scene) {
  glBufferData(GL_ARRAY_BUFFER,
               static_cast<GLsizeiptr>(scene.flakes.size() * sizeof(Scene::Sprite)),
               scene.flakes.data(), GL_STREAM_DRAW);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnable(GL_PROGRAM_POINT_SIZE);
  flakes_.use();
  glUniform1f(flakes_.uniform("height"), static_cast<float>(size_.height));
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(scene.flakes.size()));
}
