#include "backends/headless/offscreen_egl_back_buffer.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <dlfcn.h>

#include <atomic>

namespace mainspring::detail {
namespace {

// From the OpenGL registry, so that no GL header is needed.
constexpr unsigned gl_back_left = 0x0402;
constexpr unsigned gl_back = 0x0405;
constexpr unsigned gl_draw_buffer = 0x0C01;
constexpr unsigned gl_double_buffer = 0x0C32;
constexpr unsigned gl_color = 0x1800;

template <class... Args>
void call(const char* name, Args... args) {
  reinterpret_cast<void (*)(Args...)>(eglGetProcAddress(name))(args...);
}

int get_integer(unsigned name) {
  int value = 0;
  call("glGetIntegerv", name, &value);
  return value;
}

using ClearBuffer = void (*)(unsigned buffer, int index, const float* value);
constinit std::atomic<ClearBuffer> mesas_clear_buffer{nullptr};

void clear_buffer(unsigned buffer, int index, const float* value) {
  if (buffer == gl_color && get_integer(gl_draw_buffer) == gl_back) {
    call("glDrawBuffer", gl_back_left);
  }
  mesas_clear_buffer.load()(buffer, index, value);
}

/// A program may choose `GL_BACK` again at any time, through any loader. So the context's own table
/// of functions, which Mesa's libglapi gives out, gets an entry that undoes it before a clear.
void wrap_clear_buffer() {
  void* const glapi = dlopen("libglapi.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (glapi == nullptr) return;
  const auto table_of = reinterpret_cast<ClearBuffer* (*)()>(dlsym(glapi, "_glapi_get_dispatch"));
  const auto place_of =
      reinterpret_cast<int (*)(const char*)>(dlsym(glapi, "_glapi_get_proc_offset"));
  const auto context_of = reinterpret_cast<void* (*)()>(dlsym(glapi, "_glapi_get_context"));
  const bool is_mesas = table_of != nullptr && place_of != nullptr && context_of != nullptr &&
                        context_of() != nullptr;
  if (const int place = is_mesas ? place_of("glClearBufferfv") : -1; place >= 0) {
    ClearBuffer& entry = table_of()[place];
    if (entry != clear_buffer) mesas_clear_buffer = entry;
    entry = clear_buffer;
  }
  dlclose(glapi);
}

}  // namespace

void imitate_back_buffer() {
  if (get_integer(gl_double_buffer) != 0) return;
  call("glDrawBuffer", gl_back_left);  // Mesa maps this name to the front buffer in every call.
  call("glReadBuffer", gl_back);
  wrap_clear_buffer();
}

}  // namespace mainspring::detail
