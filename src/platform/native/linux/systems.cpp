#include "platform/native/linux/systems.hpp"

// CMake defines MAINSPRING_X11 and MAINSPRING_WAYLAND for the libraries that it finds.
namespace mainspring::detail {

std::unique_ptr<NativeWindow> NativeWindow::attach(const NativeHandles& handles,
                                                   [[maybe_unused]] const Host& host) {
  if (handles.display == nullptr || handles.window == 0)
    return std::make_unique<NativeWindow>(handles);
#ifdef MAINSPRING_WAYLAND
  if (handles.system == WindowSystem::wayland) return attach_wayland(handles, host);
#endif
#ifdef MAINSPRING_X11
  if (handles.system == WindowSystem::x11) return attach_x11(handles, host);
#endif
  return std::make_unique<NativeWindow>(handles);
}

std::unique_ptr<NativeSystem> NativeSystem::create([[maybe_unused]] WindowSystem system,
                                                   [[maybe_unused]] const Toolkit& toolkit) {
#ifdef MAINSPRING_WAYLAND
  if (system == WindowSystem::wayland) return make_wayland_system(toolkit);
#endif
#ifdef MAINSPRING_X11
  return make_x11_system(toolkit);
#else
  throw PlatformError("This build of Mainspring has no X11. Build it where Xlib is installed.");
#endif
}

}  // namespace mainspring::detail
