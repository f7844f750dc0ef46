#pragma once

#include <cstdint>

namespace mainspring {

/// How a window can tell when its display refreshes.
enum class RefreshSource : std::uint8_t {
  none,             ///< It cannot, and its swap never blocks.
  swap_returns,     ///< A swap that had to wait returns at a refresh.
  frame_callbacks,  ///< The compositor says when it has used each frame.
};

}  // namespace mainspring
