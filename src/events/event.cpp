#include "mainspring/events/event.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>
#include <utility>

namespace mainspring {
namespace {

template <class T>
std::string print(const T& value) {
  return fmt::format("{}", value);
}

std::string print(std::string_view text) { return fmt::format("{:?}", text); }

std::string print(char32_t code_point) {
  return print(std::string_view{code_point == 0 ? "" : to_utf8(code_point)});
}

std::string print(const Paths& texts) {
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
  static_assert(((std::is_trivially_copyable_v<Types> || std::same_as<Types, FilesDropped>)&&...),
                "Event copies every other type byte by byte.");
  return std::array{std::pair{Types::name, Types::category}...};
}

constexpr auto types = table_of(static_cast<const EventData*>(nullptr));

/// For texts of which there are few. Any copy of the view then stays valid.
std::string_view keep_for_good(std::string_view text) {
  static auto* const kept = new std::pair<std::mutex, std::set<std::string>>;
  const std::lock_guard lock{kept->first};
  return *kept->second.emplace(text).first;
}

}  // namespace

std::span<const Key> LayoutChanged::keys() noexcept {
  static constexpr auto printing = [] {
    constexpr std::string_view us = LayoutChanged{}.letters;
    std::array<Key, us.size() + 2> list{};
    // Such a key's value is the ASCII code of its capital on a US keyboard.
    std::transform(us.begin(), us.end(), list.begin(), [](char letter) {
      return static_cast<Key>(letter >= 'a' ? letter - 'a' + 'A' : letter);
    });
    list[us.size()] = Key::world_1;
    list[us.size() + 1] = Key::world_2;
    return list;
  }();
  return printing;
}

char32_t LayoutChanged::letter(Key key) const {
  const auto place =
      static_cast<std::size_t>(std::find(keys().begin(), keys().end(), key) - keys().begin());
  const std::u32string codes = from_utf8(letters).value_or(U"");
  return place < std::min(codes.size(), keys().size()) && codes[place] != U' ' ? codes[place] : 0;
}

std::string_view Event::name() const noexcept { return types[data.index()].first; }

bool Event::in(Category category) const noexcept {
  return (static_cast<unsigned>(types[data.index()].second) & static_cast<unsigned>(category)) != 0;
}

void Event::copy_drop(const Event& other) noexcept { std::construct_at(&data, other.data); }

void Event::destroy_drop() noexcept { std::destroy_at(&data); }

void Event::own_text() {
  if (auto* const read = get_if<ClipboardRead>()) {
    const auto text = std::make_shared<std::string>(read->text);
    read->text = *text;
    owned_ = text;
  } else if (auto* const gamepad = get_if<GamepadConnected>()) {
    gamepad->model = keep_for_good(gamepad->model);
  } else if (auto* const layout = get_if<LayoutChanged>()) {
    layout->letters = keep_for_good(layout->letters);
  }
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
