#pragma once

#include "platform/gl_function.hpp"

namespace mainspring::detail {

/// Presents the frames of a window that has a GL context. That must be current in every call.
class GlPresenter {
 public:
  GlPresenter(GlContext& context, const GlOptions& options, WindowSystem system);

  void begin_frame(PixelSize framebuffer);
  /// Waits for the GPU, and sleeps meanwhile.
  void finish();
  /// Returns false if the frame may have been drawn at an old size, so that another should follow.
  bool present(bool vsync);
  void skip() { flush_(); }

 private:
  GlContext& context_;
  const WindowSystem system_;
  const bool has_fences_;
  PixelSize framebuffer_{};
  int frames_at_this_size_ = 0;
  bool fetched_ = false;  // The next back buffer.
  bool stale_ = false;

  const GlFunction<void(int, int, int, int)> viewport_{context_, "glViewport"};
  const GlFunction<void(unsigned)> clear_{context_, "glClear"};
  const GlFunction<void()> finish_{context_, "glFinish"};
  const GlFunction<void()> flush_{context_, "glFlush"};
  const GlFunction<void*(unsigned, unsigned)> make_fence_{context_, "glFenceSync"};
  const GlFunction<unsigned(void*, unsigned, std::uint64_t)> wait_for_fence_{context_,
                                                                             "glClientWaitSync"};
  const GlFunction<void(void*)> delete_fence_{context_, "glDeleteSync"};
};

}  // namespace mainspring::detail
