#include "platform/checks.hpp"

#include <fmt/format.h>

#include "mainspring/core/error.hpp"
#include "mainspring/core/utf8.hpp"

namespace mainspring::detail {
namespace {

void check_range(int value, int low, int high, const char* what) {
  if (value < low || value > high) {
    throw UsageError(
        fmt::format("{} of {} is out of range. Use {} to {}.", what, value, low, high));
  }
}

}  // namespace

void check_text(std::string_view text, const char* what) {
  if (!from_utf8(text)) throw UsageError(fmt::format("{} is not UTF-8. Convert it first.", what));
  if (text.find('\0') != std::string_view::npos) {
    throw UsageError(fmt::format("{} holds a NUL character, where the system would cut it.", what));
  }
}

void check_size(Size size, const char* what) {
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > largest_window_side) {
    throw UsageError(fmt::format("{} of {}x{} is out of range. Use 1 to {} for each side.", what,
                                 size.width, size.height, largest_window_side));
  }
}

void check_small_picture(const Picture& picture, const char* what) {
  constexpr int largest = 1024;
  picture.check(what);
  if (std::max(picture.size.width, picture.size.height) > largest) {
    throw UsageError(fmt::format("{} of {}x{} is too large. Use at most {} pixels a side.", what,
                                 picture.size.width, picture.size.height, largest));
  }
}

void check(Position position) {
  check_range(position.x, -32768, 32767, "A window's x position");
  check_range(position.y, -32768, 32767, "A window's y position");
}

void check(const SizeLimits& limits) {
  if (limits.smallest) check_size(*limits.smallest, "A smallest size");
  if (limits.largest) check_size(*limits.largest, "A largest size");
  if (limits.aspect) check_size(*limits.aspect, "An aspect ratio");
  if (limits.smallest && limits.largest &&
      (limits.smallest->width > limits.largest->width ||
       limits.smallest->height > limits.largest->height)) {
    throw UsageError("A window's smallest size exceeds its largest. Swap or widen the limits.");
  }
}

void check(const Fullscreen& fullscreen) {
  if (!fullscreen.mode) return;
  check_size({fullscreen.mode->size.width, fullscreen.mode->size.height}, "A video mode");
  check_range(fullscreen.mode->refresh_rate, 0, 10000, "A refresh rate");
}

void check(const Cursor& cursor) {
  const auto* const image = std::get_if<CursorImage>(&cursor);
  if (image == nullptr) return;
  check_small_picture(image->picture, "A cursor image");
  check_range(image->hot_x, 0, image->picture.size.width - 1, "A cursor's hot_x");
  check_range(image->hot_y, 0, image->picture.size.height - 1, "A cursor's hot_y");
}

void check(const WindowOptions& options) {
  check_text(options.title, "The window's title");
  check_text(options.app_id, "The window's app_id");
  check_size(options.size, "A window size");
  check(options.limits);
  if (options.position) check(*options.position);
  if (options.fullscreen) check(*options.fullscreen);
  check_range(options.gl.samples, 0, 64, "gl.samples");
  check_range(options.gl.depth_bits, 0, 32, "gl.depth_bits");
  check_range(options.gl.stencil_bits, 0, 16, "gl.stencil_bits");
}

std::string to_string(const GlOptions& gl) {
  if (gl.api == GlApi::es) return fmt::format("OpenGL ES {}.{}", gl.major, gl.minor);
  return fmt::format("OpenGL {}.{} {}", gl.major, gl.minor,
                     gl.api == GlApi::core ? "core" : "compatibility");
}

void throw_no_context(const GlOptions& gl, std::string_view reason) {
  throw PlatformError(fmt::format(
      "{} is not available: {}. Ask for a lower version in the window's gl options, or install a "
      "newer graphics driver.",
      to_string(gl), reason));
}

}  // namespace mainspring::detail
