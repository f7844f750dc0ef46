#pragma once

#include <memory>

#include "mainspring/platform/backend.hpp"

namespace mainspring::detail {

/// A GL context with a framebuffer that no display shows. It shares objects with `share`, which is
/// null or another of these. Throws `PlatformError` if it cannot be had.
std::unique_ptr<GlContext> make_offscreen(const GlOptions& options, PixelSize size,
                                          const GlContext* share);

}  // namespace mainspring::detail
