#include "backends/glfw/glfw_layout.hpp"

#include <utility>

#include "backends/glfw/glfw.hpp"

namespace mainspring::detail {

char32_t letter_of(int key, int scancode) {
  const GlfwErrors for_keys_with_no_name;
  const char* const found = glfwGetKeyName(key, scancode);
  // On Wayland, GLFW 3.5 leaves the rest of an earlier, longer name behind a new one.
  const std::string_view name = found != nullptr ? found : "";
  for (std::size_t size = 1; size <= name.size(); ++size) {
    if (const auto codes = from_utf8(name.substr(0, size))) {
      const char32_t letter = codes->front();
      return letter >= U'A' && letter <= U'Z' ? letter - U'A' + U'a' : letter;
    }
  }
  return 0;
}

std::optional<LayoutChanged> GlfwLayout::look(bool thorough) {
  std::u32string telling;
  for (const int key : {GLFW_KEY_Q, GLFW_KEY_SEMICOLON, GLFW_KEY_BACKSLASH}) {
    telling += letter_of(key, 0);
  }
  if (std::exchange(telling_, telling) == telling && !thorough) return std::nullopt;

  std::string letters;
  for (const Key key : LayoutChanged::keys()) {
    const char32_t letter = letter_of(static_cast<int>(key), 0);
    letters += to_utf8(letter != 0 ? letter : U' ');
  }
  if (std::exchange(letters_, letters) == letters) return std::nullopt;
  return LayoutChanged{letters_};
}

}  // namespace mainspring::detail
