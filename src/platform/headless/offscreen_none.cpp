#include "platform/headless/offscreen.hpp"

namespace mainspring::detail {

std::unique_ptr<Offscreen> Offscreen::create(const GlOptions& /*options*/, PixelSize /*size*/,
                                             const Offscreen* /*share*/) {
  throw PlatformError(
      "A headless window draws through EGL, and this build of Mainspring has none. Set gl.api to "
      "GlApi::none, or build where EGL is installed.");
}

}  // namespace mainspring::detail
