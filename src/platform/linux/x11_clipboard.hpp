#pragma once

#include <functional>
#include <string>

#include "mainspring/platform/platform.hpp"

namespace mainspring::detail {

inline constexpr Duration clipboard_timeout = std::chrono::milliseconds{2500};

/// Reads the clipboard over a connection of its own, so that it can give up. It blocks the caller.
[[nodiscard]] ClipboardText read_x11_clipboard(const std::string& display_name, TimePoint deadline,
                                               const std::function<bool()>& stopped);

}  // namespace mainspring::detail
