#include "mainspring/events/event.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

namespace mainspring {
namespace {

static_assert(std::is_trivially_copyable_v<EventData>, "Moving an event must not branch on type.");

template <class T>
std::string print(const T& value) {
  return fmt::format("{}", value);
}

std::string print(std::string_view text) { return fmt::format("{:?}", text); }

std::string print(char32_t code_point) {
  return print(std::string_view{code_point == 0 ? "" : to_utf8(code_point)});
}

std::string print(std::span<const std::string> texts) {
  std::string list;
  for (const std::string_view text : texts) list += (list.empty() ? "" : ", ") + print(text);
  return '[' + list + ']';
}

std::string print(Modifiers modifiers) {
  std::string held;
  Modifiers::fields(modifiers, [&](std::string_view name, bool down) {
    if (down) held.append(held.empty() ? "" : "+").append(name);
  });
  return held.empty() ? "none" : held;
}

template <class... Types>
constexpr auto table_of(const std::variant<Types...>* /*variant*/) {
  return std::array{std::pair{Types::name, Types::category}...};
}

constexpr auto types = table_of(static_cast<const EventData*>(nullptr));

}  // namespace

std::string_view Event::name() const noexcept { return types[data.index()].first; }

bool Event::in(Category category) const noexcept {
  return (static_cast<unsigned>(types[data.index()].second) & static_cast<unsigned>(category)) != 0;
}

void Event::own_views() {
  const auto own = [this]<class Field>(std::string_view /*name*/, Field& field) {
    // No type has more than one view.
    if constexpr (std::same_as<Field, std::string_view>) {
      const auto text = std::make_shared<std::string>(field);
      field = *text;
      owned_ = text;
    } else if constexpr (std::same_as<Field, std::span<const std::string>>) {
      const auto texts = std::make_shared<std::vector<std::string>>(field.begin(), field.end());
      field = *texts;
      owned_ = texts;
    }
  };
  std::visit([&]<class T>(T& what) { T::fields(what, own); }, data);
}

std::string to_string(const Event& event) {
  std::string line{event.name()};
  const auto append = [&](std::string_view name, const auto& value) {
    line.append(" ").append(name).append("=").append(print(value));
  };
  std::visit([&]<class T>(const T& what) { T::fields(what, append); }, event.data);
  return line;
}

}  // namespace mainspring
