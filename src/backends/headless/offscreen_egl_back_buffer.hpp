#pragma once

namespace mainspring::detail {

/// An off-screen surface has only a front buffer. Mesa takes `GL_BACK` for that one everywhere but
/// in `glClearBufferfv`, which then clears nothing. This makes the current desktop GL context act
/// as a window's does. Call it once, when the context is first current.
void imitate_back_buffer();

}  // namespace mainspring::detail
