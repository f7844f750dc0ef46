#pragma once

#include <string_view>

#include "mainspring/platform/window_options.hpp"

// Each throws a `UsageError` that names the value and its range.
namespace mainspring::detail {

void check_text(std::string_view text, const char* what);
void check_size(Size size, const char* what);
void check_small_picture(const Picture& picture, const char* what);
void check(Position position);
void check(const SizeLimits& limits);
void check(const Fullscreen& fullscreen);
void check(const Cursor& cursor);
void check(const WindowOptions& options);

/// Such as "OpenGL 3.3 core".
[[nodiscard]] std::string to_string(const GlOptions& gl);
/// Throws the `PlatformError` for a context that the driver refused.
[[noreturn]] void throw_no_context(const GlOptions& gl, std::string_view reason);

}  // namespace mainspring::detail
