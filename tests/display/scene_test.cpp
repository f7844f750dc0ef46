// One scene, drawn in a real window and in a headless one.

#include "display/desktop.hpp"

namespace {

/// Draws eight stripes, each in one of the usual ways, and reads them back in another.
class Scene : Gl {
 public:
  explicit Scene(ms::Gpu& gpu) : Gl(gpu) {
    call("glClearColor", 0.F, 0.F, 0.5F, 1.F);
    call("glClear", GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    call("glEnable", GL_SCISSOR_TEST);
    clear_stripe(0);
    call("glDrawBuffer", GL_BACK);
    clear_stripe(1);
    const GLenum back_left = GL_BACK_LEFT;
    call("glDrawBuffers", 1, &back_left);
    clear_stripe(2);
    call("glDrawBuffer", GL_BACK);
    call("glScissor", 3 * stripe, 0, stripe, height);
    call("glClearColor", 0.25F, 1.F, 0.F, 1.F);
    call("glClear", GL_COLOR_BUFFER_BIT);
    call("glDisable", GL_SCISSOR_TEST);

    // Out to a framebuffer of the program's own, and back: by a blit, and through a copy.
    GLuint framebuffer = 0;
    const GLuint texture = make_texture();
    call("glReadBuffer", GL_BACK);
    call("glCopyTexImage2D", GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, 2 * stripe, height, 0);
    call("glGenFramebuffers", 1, &framebuffer);
    call("glBindFramebuffer", GL_FRAMEBUFFER, framebuffer);
    call("glFramebufferTexture2D", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    call("glBindFramebuffer", GL_READ_FRAMEBUFFER, 0);
    blit(2, 1);
    call("glBindFramebuffer", GL_READ_FRAMEBUFFER, framebuffer);
    call("glBindFramebuffer", GL_DRAW_FRAMEBUFFER, 0);
    blit(0, 4);
    blit(1, 5);
    call("glBindFramebuffer", GL_FRAMEBUFFER, 0);
    blit(3, 6);
    call("glDeleteFramebuffers", 1, &framebuffer);
    call("glDeleteTextures", 1, &texture);

    call("glClearBufferfi", GL_DEPTH_STENCIL, 0, 0.25F, 9);
    call("glReadPixels", 1, 1, 1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &depth_and_stencil);
    picture = gpu.read_pixels();
    error = Gl::error();
  }

  static constexpr int stripe = 20, height = 100;
  ms::Picture picture;
  std::uint32_t depth_and_stencil = 0;
  GLenum error = GL_NO_ERROR;

 private:
  void clear_stripe(int index) const {
    const std::array color{1.F, static_cast<float>(index) / 4, 0.F, 1.F};
    call("glScissor", index * stripe, 0, stripe, height);
    call("glClearBufferfv", GL_COLOR, 0, color.data());
  }
  void blit(int from, int to) const {
    call("glBlitFramebuffer", from * stripe, 0, (from + 1) * stripe, height, to * stripe, 0,
         (to + 1) * stripe, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
};

Scene draw_scene(bool headless) {
  const ms::Size size{8 * Scene::stripe, Scene::height};
  // The headless one gets its size in mid-run, which replaces its surface.
  Script app{{.window = {.size = headless ? ms::Size{8, 8} : size, .decorated = false},
              .headless = headless}};
  std::optional<Scene> scene;
  app.window().set_size(size);
  app.update = [&](ms::Frame& frame) {
    if (app.window().size() != size) return;
    frame.draw([&](ms::Gpu& gpu) { scene.emplace(gpu), app.quit(); });
  };
  app.run();
  return scene.value();
}

TEST(DisplayScene, AHeadlessWindowClearsBlitsAndReadsAsARealOneDoes) {
  const Scene real = draw_scene(false);
  const Scene headless = draw_scene(true);
  EXPECT_EQ(real.picture.at(25, 5), (ms::Color{255, 64, 0, 255}));
  EXPECT_EQ(real.picture.at(105, 5), real.picture.at(45, 5));
  EXPECT_TRUE(headless.picture.pixels == real.picture.pixels);
  EXPECT_EQ(headless.depth_and_stencil, real.depth_and_stencil);
  EXPECT_EQ(real.error, GLenum{GL_NO_ERROR});
  EXPECT_EQ(headless.error, GLenum{GL_NO_ERROR});
}

}  // namespace
