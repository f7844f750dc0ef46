#pragma once

namespace mainspring::detail {

/// Puts limits on GLFW's read of a drop, which happens inside its event handling and cannot be
/// turned off. GLFW reads the source's pipe to its end, and grows a buffer before each read. So we
/// give it an allocator that refuses once the drop is too long or too late, and if it is blocked by
/// then, a byte to read. One stands around each call that handles GLFW's events. Thread 0.
class DropGuard {
 public:
  /// Call it before `glfwInit`.
  static void install();
  /// How many drops GLFW has begun to read.
  [[nodiscard]] static unsigned drops_begun() noexcept;

  DropGuard() noexcept;
  DropGuard(const DropGuard&) = delete;
  DropGuard& operator=(const DropGuard&) = delete;
  ~DropGuard();
};

}  // namespace mainspring::detail
