#include "backends/headless/offscreen.hpp"

namespace mainspring::detail {

std::unique_ptr<GlContext> make_offscreen(const GlOptions& /*options*/, PixelSize /*size*/,
                                          const GlContext* /*share*/) {
  throw PlatformError(
      "A headless window draws through EGL, and this build of Mainspring has none. Set gl.api to "
      "GlApi::none, or build where EGL is installed.");
}

}  // namespace mainspring::detail
