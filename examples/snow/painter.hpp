#pragma once

#include <mainspring/events/geometry.hpp>

#include "../gl_program.hpp"
#include "scene.hpp"

/// Draws a `Scene`. It lives on the GL queue.
class Painter {
 public:
  Painter();
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  void paint(const Scene& scene, mainspring::PixelSize size);

 private:
  void paint_landscape(mainspring::PixelSize size);
  void paint_ground(const Scene& scene);
  void paint_flakes(const Scene& scene);

  GlProgram landscape_;
  GlProgram ground_;
  GlProgram flakes_;
  GLuint vertices_ = 0;
  GLuint buffer_ = 0;
  GLuint backdrop_ = 0;  // A framebuffer that holds the landscape, which is costly and still.
  GLuint backdrop_pixels_ = 0;
  mainspring::PixelSize backdrop_size_;
  mainspring::PixelSize size_;
};
