#pragma once

#include "platform/native/native.hpp"

namespace mainspring::detail {

std::unique_ptr<NativeWindow> attach_x11(const NativeHandles& handles,
                                         const NativeWindow::Host& host);
std::unique_ptr<NativeWindow> attach_wayland(const NativeHandles& handles,
                                             const NativeWindow::Host& host);
std::unique_ptr<NativeSystem> make_x11_system(const NativeSystem::Toolkit& toolkit);
std::unique_ptr<NativeSystem> make_wayland_system(const NativeSystem::Toolkit& toolkit);

}  // namespace mainspring::detail
