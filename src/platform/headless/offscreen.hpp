#pragma once

#include <memory>

#include "mainspring/platform/window.hpp"

namespace mainspring::detail {

/// A GL context with a framebuffer that no display shows.
class Offscreen {
 public:
  /// Throws `PlatformError` if it cannot be had. It shares objects with `share`, which may be null.
  static std::unique_ptr<Offscreen> create(const GlOptions& options, PixelSize size,
                                           const Offscreen* share);
  virtual ~Offscreen() = default;

  virtual void bind() = 0;
  virtual void unbind() noexcept = 0;

  // These need it bound.
  virtual void resize(PixelSize size) = 0;
  virtual void finish() = 0;
  [[nodiscard]] virtual Window::GlFunction find_function(const char* name) const = 0;
};

}  // namespace mainspring::detail
