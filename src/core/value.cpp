#include "mainspring/core/detail/value.hpp"

#include <fmt/format.h>

#include <utility>

#include "mainspring/core/error.hpp"

namespace mainspring::detail {
namespace {

[[noreturn]] void throw_misfit(std::string_view wanted) {
  throw Error(fmt::format("the program wants {}, and the value is something else", wanted));
}

template <class T>
const T& held_by(const Value& value, std::string_view wanted) {
  const T* const held = std::get_if<T>(&value.data);
  if (held == nullptr) throw_misfit(wanted);
  return *held;
}

template <class T>
T whole_number(const Value& value, T least, T most) {
  const auto fits = [&](const auto* number) {
    return number != nullptr && std::cmp_greater_equal(*number, least) &&
           std::cmp_less_equal(*number, most);
  };
  if (const auto* const held = std::get_if<std::int64_t>(&value.data); fits(held)) {
    return static_cast<T>(*held);
  }
  if (const auto* const held = std::get_if<std::uint64_t>(&value.data); fits(held)) {
    return static_cast<T>(*held);
  }
  throw_misfit(fmt::format("a whole number from {} to {}", least, most));
}

}  // namespace

bool Value::as_bool() const { return held_by<bool>(*this, "true or false"); }

std::int64_t Value::as_signed(std::int64_t least, std::int64_t most) const {
  return whole_number(*this, least, most);
}

std::uint64_t Value::as_unsigned(std::uint64_t most) const {
  return whole_number<std::uint64_t>(*this, 0, most);
}

double Value::as_double() const {
  // A tool that rewrites JSON may drop a fraction of zero.
  if (const auto* const held = std::get_if<std::int64_t>(&data)) return static_cast<double>(*held);
  if (const auto* const held = std::get_if<std::uint64_t>(&data)) return static_cast<double>(*held);
  return held_by<double>(*this, "a number");
}

const std::string& Value::as_text() const { return held_by<std::string>(*this, "text"); }

const Value::List& Value::as_list(std::optional<std::size_t> size) const {
  const List& list = held_by<List>(*this, "a list or a struct");
  if (size && list.size() != *size) throw_misfit(fmt::format("a list of {}", *size));
  return list;
}

}  // namespace mainspring::detail
