#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "backends/headless/offscreen.hpp"
#include "backends/headless/offscreen_egl_back_buffer.hpp"
#include "platform/checks.hpp"

namespace mainspring::detail {
namespace {

std::string egl_error() { return fmt::format("EGL error 0x{:X}", eglGetError()); }

/// One for the process, and never terminated: platforms on other threads may be using it.
EGLDisplay display() {
  static void* const shared = [] {
    EGLDisplay found =
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    if (eglInitialize(found, nullptr, nullptr) == EGL_TRUE) return found;
    throw PlatformError(fmt::format(
        "No driver offers surfaceless EGL ({}). Install Mesa's EGL driver, or set gl.api to "
        "GlApi::none.",
        egl_error()));
  }();
  return shared;
}

EGLConfig choose_config(const GlOptions& gl) {
  const EGLint api = gl.api == GlApi::es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT;
  // Samples and bits are wishes, as they are on the desktop.
  for (int samples = gl.samples;; samples /= 2) {
    // clang-format off
    const std::array wanted{
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, api,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, std::min(gl.depth_bits, 24), EGL_STENCIL_SIZE, std::min(gl.stencil_bits, 8),
        EGL_SAMPLES, samples, EGL_NONE};
    // clang-format on
    std::array<EGLConfig, 256> configs{};
    EGLint count = 0;
    eglChooseConfig(display(), wanted.data(), configs.data(), configs.size(), &count);
    for (EGLConfig config : std::span{configs}.first(static_cast<std::size_t>(count))) {
      EGLint red = 0;  // EGL puts deeper colour first.
      eglGetConfigAttrib(display(), config, EGL_RED_SIZE, &red);
      if (red == 8) return config;
    }
    if (samples == 0) throw_no_context(gl, "the driver has no off-screen framebuffer for it");
  }
}

class EglOffscreen final : public GlContext {
 public:
  EglOffscreen(const GlOptions& gl, PixelSize size, const EglOffscreen* share)
      : gl_(gl), config_(choose_config(gl)), surface_(make_surface(size)), size_(size) {
    std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, gl.major,
                                   EGL_CONTEXT_MINOR_VERSION, gl.minor,
                                   EGL_CONTEXT_OPENGL_DEBUG,  gl.debug ? EGL_TRUE : EGL_FALSE};
    if (gl.api == GlApi::compatibility) {
      attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT});
    }
    attributes.push_back(EGL_NONE);
    bind_api();
    context_ = eglCreateContext(
        display(), config_, share != nullptr ? share->context_ : EGL_NO_CONTEXT, attributes.data());
    if (context_ == EGL_NO_CONTEXT) throw_no_context(gl, egl_error());
  }
  ~EglOffscreen() override { eglDestroyContext(display(), context_); }

  void bind() override {
    bind_to(surface_.get());
    if (!std::exchange(was_bound_, true) && gl_.api != GlApi::es) imitate_back_buffer();
  }

  void unbind() noexcept override { eglReleaseThread(); }

  void resize(PixelSize size) override {
    if (size == size_) return;
    Surface resized = make_surface(size);
    bind_to(resized.get());
    surface_ = std::move(resized);
    size_ = size;
  }

  // With nothing to hold it back, the driver would queue frames without end.
  void swap(bool /*wait_for_vsync*/) override { eglWaitClient(); }
  [[nodiscard]] bool has_vsync() const override { return false; }

  [[nodiscard]] Window::GlFunction find_function(const char* name) const override {
    return eglGetProcAddress(name);
  }

 private:
  struct DestroySurface {
    void operator()(EGLSurface surface) const { eglDestroySurface(display(), surface); }
  };
  using Surface = std::unique_ptr<void, DestroySurface>;

  void bind_api() const { eglBindAPI(gl_.api == GlApi::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API); }

  void bind_to(EGLSurface surface) const {
    bind_api();
    if (eglMakeCurrent(display(), surface, surface, context_) != EGL_TRUE) {
      throw PlatformError(fmt::format("Could not make the context current: {}.", egl_error()));
    }
  }

  [[nodiscard]] Surface make_surface(PixelSize size) const {
    const EGLint space = gl_.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    const std::array attributes{EGL_WIDTH,         size.width, EGL_HEIGHT, size.height,
                                EGL_GL_COLORSPACE, space,      EGL_NONE};
    Surface surface{eglCreatePbufferSurface(display(), config_, attributes.data())};
    if (!surface) {
      throw PlatformError(fmt::format(
          "Could not make an off-screen framebuffer of {}x{}: {}. Use a smaller window.",
          size.width, size.height, egl_error()));
    }
    return surface;
  }

  const GlOptions gl_;
  EGLConfig config_;
  Surface surface_;
  PixelSize size_;
  EGLContext context_ = EGL_NO_CONTEXT;
  bool was_bound_ = false;
};

}  // namespace

std::unique_ptr<GlContext> make_offscreen(const GlOptions& options, PixelSize size,
                                          const GlContext* share) {
  return std::make_unique<EglOffscreen>(options, size, static_cast<const EglOffscreen*>(share));
}

}  // namespace mainspring::detail
