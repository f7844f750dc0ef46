#pragma once

#include <GL/glcorearb.h>

#include <mainspring/mainspring.hpp>

/// The little GL that the tests need, through the window's own function look-up.
class Gl {
 public:
  explicit Gl(const mainspring::Window& window) : window_(window) {}
  explicit Gl(const mainspring::Gpu& gpu) : window_(gpu.window()) {}

  /// Clears `area`, from the bottom left, or else everything.
  void clear(mainspring::Color color, mainspring::PixelSize area = {1 << 14, 1 << 14}) const {
    const auto part = [&](std::size_t channel) { return static_cast<float>(color[channel]) / 255; };
    get<PFNGLENABLEPROC>("glEnable")(GL_SCISSOR_TEST);
    get<PFNGLSCISSORPROC>("glScissor")(0, 0, area.width, area.height);
    get<PFNGLCLEARCOLORPROC>("glClearColor")(part(0), part(1), part(2), part(3));
    get<PFNGLCLEARPROC>("glClear")(GL_COLOR_BUFFER_BIT);
    get<PFNGLDISABLEPROC>("glDisable")(GL_SCISSOR_TEST);
  }

  [[nodiscard]] std::array<GLint, 4> integers(GLenum name) const {
    std::array<GLint, 4> values{};
    get<PFNGLGETINTEGERVPROC>("glGetIntegerv")(name, values.data());
    return values;
  }

  /// A property of one buffer of the window's framebuffer.
  [[nodiscard]] GLint attachment(GLenum buffer, GLenum name) const {
    GLint value = 0;
    get<PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC>("glGetFramebufferAttachmentParameteriv")(
        GL_FRAMEBUFFER, buffer, name, &value);
    return value;
  }

  [[nodiscard]] std::string version() const {
    return reinterpret_cast<const char*>(get<PFNGLGETSTRINGPROC>("glGetString")(GL_VERSION));
  }

  [[nodiscard]] GLuint make_texture() const {
    GLuint texture = 0;
    get<PFNGLGENTEXTURESPROC>("glGenTextures")(1, &texture);
    get<PFNGLBINDTEXTUREPROC>("glBindTexture")(GL_TEXTURE_2D, texture);
    return texture;
  }

  [[nodiscard]] bool is_texture(GLuint texture) const {
    return get<PFNGLISTEXTUREPROC>("glIsTexture")(texture) == GL_TRUE;
  }

  /// Any other function that returns nothing. The arguments must have its parameters' types.
  template <class... Args>
  void call(const char* name, Args... args) const {
    get<void (*)(Args...)>(name)(args...);
  }

  [[nodiscard]] GLenum error() const { return get<PFNGLGETERRORPROC>("glGetError")(); }

 private:
  template <class Function>
  Function get(const char* name) const {
    return reinterpret_cast<Function>(window_.gl_function(name));
  }

  const mainspring::Window& window_;
};
