#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mainspring {

/// One code point as UTF-8. A value that is no Unicode scalar gives U+FFFD.
[[nodiscard]] std::string to_utf8(char32_t code_point);

/// The code points of `text`, or nothing if it is not UTF-8.
[[nodiscard]] std::optional<std::u32string> from_utf8(std::string_view text);

}  // namespace mainspring
