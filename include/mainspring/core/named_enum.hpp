#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

/// Declares an enum and keeps its source text, so that each list of names is written once.
/// An enumerator may have `= number`, in decimal.
#define MAINSPRING_NAMED_ENUM(Name, Base, ...) \
  enum class Name : Base { __VA_ARGS__ };      \
  constexpr std::string_view spelling(Name /*any*/) { return #__VA_ARGS__; }

namespace mainspring {

template <class E>
concept NamedEnum = requires(E value) {
  spelling(value);
};

namespace detail {
/// The names in an enum's source text, indexed by value. Gaps are empty.
[[nodiscard]] std::vector<std::string_view> parse_enum(std::string_view text);
}  // namespace detail

/// The names of `E`, indexed by value. A value that has no enumerator has an empty name.
template <NamedEnum E>
[[nodiscard]] std::span<const std::string_view> names_of() {
  static const auto* const names = new auto(detail::parse_enum(spelling(E{})));
  return *names;
}

/// The enumerator's name as it is spelt in the source, or empty if there is none.
template <NamedEnum E>
[[nodiscard]] std::string_view name_of(E value) {
  const auto index = static_cast<std::size_t>(value);
  return index < names_of<E>().size() ? names_of<E>()[index] : std::string_view{};
}

template <NamedEnum E>
[[nodiscard]] std::optional<E> from_name(std::string_view name) {
  const auto names = names_of<E>();
  for (std::size_t index = 0; index < names.size() && !name.empty(); ++index) {
    if (names[index] == name) return static_cast<E>(index);
  }
  return std::nullopt;
}

}  // namespace mainspring
