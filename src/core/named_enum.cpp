#include "mainspring/core/named_enum.hpp"

#include <algorithm>
#include <charconv>

namespace mainspring {

std::vector<std::string_view> detail::parse_enum(std::string_view text) {
  std::vector<std::string_view> names;
  while (!text.empty()) {
    std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), item.size() + 1));
    item.remove_prefix(item.find_first_not_of(' '));
    if (const auto equals = item.find('='); equals != std::string_view::npos) {
      std::size_t value = 0;
      const std::string_view number = item.substr(item.find_first_not_of(' ', equals + 1));
      std::from_chars(number.data(), number.data() + number.size(), value);
      names.resize(value);
    }
    names.push_back(item.substr(0, item.find_first_of(" =")));
  }
  return names;
}

}  // namespace mainspring
