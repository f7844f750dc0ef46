#pragma once

namespace mainspring::detail {

/// Puts limits on GLFW's read of a drop on Wayland, which happens inside its event handling and
/// cannot be turned off. GLFW reads the source's pipe to its end, and grows a buffer before each
/// read. So it gets an allocator that refuses once the drop is too long or too late, and if it is
/// blocked by then, a byte to read. Call it before `glfwInit`.
void guard_drops();

}  // namespace mainspring::detail
