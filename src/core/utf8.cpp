#include "mainspring/core/utf8.hpp"

#include <array>
#include <bit>

namespace mainspring {
namespace {

bool is_scalar(char32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }

unsigned trailing_bytes(char32_t code) {
  if (code < 0x80) return 0;
  if (code < 0x800) return 1;
  return code < 0x10000 ? 2 : 3;
}

}  // namespace

std::string to_utf8(char32_t code_point) {
  static constexpr std::array<char32_t, 4> leads{0x00, 0xC0, 0xE0, 0xF0};
  const char32_t code = is_scalar(code_point) ? code_point : U'\uFFFD';
  unsigned left = trailing_bytes(code);
  std::string text(1, static_cast<char>(leads[left] | code >> (6 * left)));
  while (left-- > 0) text += static_cast<char>(0x80 | (code >> (6 * left) & 0x3F));
  return text;
}

std::optional<std::u32string> from_utf8(std::string_view text) {
  std::u32string codes;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const auto ones = static_cast<unsigned>(std::countl_one(lead));
    const unsigned trailing = ones == 0 ? 0 : ones - 1;
    if (ones == 1 || ones > 4 || text.size() - at < trailing) return std::nullopt;
    char32_t code = lead & (0x7FU >> ones);
    for (unsigned i = 0; i < trailing; ++i) {
      const auto byte = static_cast<unsigned char>(text[at++]);
      if ((byte & 0xC0U) != 0x80) return std::nullopt;
      code = code << 6 | (byte & 0x3FU);
    }
    if (!is_scalar(code) || trailing_bytes(code) != trailing) return std::nullopt;
    codes += code;
  }
  return codes;
}

}  // namespace mainspring
