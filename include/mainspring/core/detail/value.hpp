#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace mainspring::detail {

/// A value of the program's own, in the form that a recording stores.
struct Value {
  using List = std::vector<Value>;
  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, List> data{};
  std::string name{};  ///< Only the fields of a struct have one.

  // Each throws `Error` if the value is of another kind, or out of range.
  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] std::int64_t as_signed(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::uint64_t as_unsigned(std::uint64_t most = UINT64_MAX) const;
  [[nodiscard]] double as_double() const;
  [[nodiscard]] const std::string& as_text() const;
  [[nodiscard]] const List& as_list(std::optional<std::size_t> size = {}) const;
};

template <class T>
concept HasFields = requires(T value) {
  T::fields(value, [](const char* /*name*/, auto& /*field*/) {});
};
template <class T>
concept Bytes = std::same_as<T, std::string> || std::same_as<T, std::vector<char>> ||
    std::same_as<T, std::vector<unsigned char>> || std::same_as<T, std::vector<std::byte>> ||
    std::same_as<T, std::u8string>;

template <class T>
[[nodiscard]] Value to_value(const T& from) {
  if constexpr (std::same_as<T, bool>) {
    return {from};
  } else if constexpr (std::is_enum_v<T>) {
    return to_value(static_cast<std::underlying_type_t<T>>(from));
  } else if constexpr (std::integral<T>) {
    return {
        static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(from)};
  } else if constexpr (std::floating_point<T>) {
    return {static_cast<double>(from)};
  } else if constexpr (Bytes<T>) {
    return {std::string(reinterpret_cast<const char*>(from.data()), from.size())};
  } else if constexpr (HasFields<T>) {
    Value::List fields;
    T::fields(from, [&](const char* name, const auto& field) {
      fields.emplace_back(to_value(field)).name = name;
    });
    return {std::move(fields)};
  } else if constexpr (requires { from.u8string(); }) {
    return to_value(from.u8string());
  } else if constexpr (requires { from.time_since_epoch(); }) {
    return to_value(from.time_since_epoch());
  } else if constexpr (requires { typename T::period; }) {
    return to_value(from.count());
  } else if constexpr (requires { from.has_value(); }) {
    static_assert(
        !requires { from->has_value(); }, "A recording cannot store a nested optional.");
    return from ? to_value(*from) : Value{};
  } else {
    static_assert(
        requires { from[0]; },
        "A recording stores numbers, enums, strings, paths, times, and optionals, vectors "
        "and arrays of those. Give a struct of your own a fields() function.");
    Value::List items;
    items.reserve(from.size());
    for (const typename T::value_type& item : from) items.push_back(to_value(item));
    return {std::move(items)};
  }
}

template <class T>
[[nodiscard]] T from_value(const Value& from) {
  using Limits = std::numeric_limits<std::conditional_t<std::integral<T>, T, int>>;
  if constexpr (std::same_as<T, bool>) {
    return from.as_bool();
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(from_value<std::underlying_type_t<T>>(from));
  } else if constexpr (std::signed_integral<T>) {
    return static_cast<T>(from.as_signed((Limits::min)(), (Limits::max)()));
  } else if constexpr (std::unsigned_integral<T>) {
    return static_cast<T>(from.as_unsigned((Limits::max)()));
  } else if constexpr (std::floating_point<T>) {
    return static_cast<T>(from.as_double());
  } else if constexpr (Bytes<T>) {
    const auto* const first =
        reinterpret_cast<const typename T::value_type*>(from.as_text().data());
    return T(first, first + from.as_text().size());
  } else if constexpr (HasFields<T>) {
    T made{};
    T::fields(made, [&]<class Field>(const char* name, Field& field) {
      for (const Value& stored : from.as_list()) {
        if (stored.name == name) field = from_value<Field>(stored);
      }
    });
    return made;
  } else if constexpr (requires(T path) { path.u8string(); }) {
    return T{from_value<std::u8string>(from)};
  } else if constexpr (requires(T time) { time.time_since_epoch(); }) {
    return T{from_value<typename T::duration>(from)};
  } else if constexpr (requires { typename T::period; }) {
    return T{from_value<typename T::rep>(from)};
  } else if constexpr (requires(T maybe) { maybe.has_value(); }) {
    return from.data.index() == 0 ? T{} : T{from_value<typename T::value_type>(from)};
  } else {
    T items{};
    if constexpr (requires { items.resize(0); }) items.resize(from.as_list().size());
    for (std::size_t index = 0; const Value& item : from.as_list(items.size())) {
      items[index++] = from_value<typename T::value_type>(item);
    }
    return items;
  }
}

}  // namespace mainspring::detail
