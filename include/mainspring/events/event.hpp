#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstring>
#include <memory>
#include <type_traits>

#include "mainspring/core/time.hpp"
#include "mainspring/events/event_types.hpp"

namespace mainspring {

/// A platform numbers its windows from 1, and never reuses a number.
using WindowId = std::uint32_t;
/// The window of gamepad, system and custom events.
inline constexpr WindowId no_window = 0;

namespace detail {
template <class T, class Variant>
inline constexpr bool is_alternative = false;
template <class T, class... Types>
inline constexpr bool is_alternative<T, std::variant<Types...>> = (std::is_same_v<T, Types> || ...);
}  // namespace detail

template <class T>
concept BuiltInEvent = detail::is_alternative<T, EventData>;

/// One thing that happened. It is a small value, and prints with fmt.
class Event {
 public:
  /// Copies whatever `what` views. Any type that is not built in makes a custom event.
  template <class T>
  requires(!std::same_as<T, Event>) explicit Event(T what, WindowId in = no_window,
                                                   TimePoint when = Clock::now())
      : data(wrap(what)), time(when), window(in) {
    if constexpr (!BuiltInEvent<T> && !std::same_as<T, EventData>) {
      owned_ = std::make_shared<T>(std::move(what));
    } else if constexpr (std::same_as<T, EventData> || std::same_as<T, GamepadConnected> ||
                         std::same_as<T, LayoutChanged> || std::same_as<T, ClipboardRead>) {
      own_text();
    }
  }

  // Only a drop's data owns anything. The variant's own members would jump through a table for
  // every type, which is a third of an event's cost, so these test for that one type instead.
  Event(const Event& other) noexcept
      : time(other.time), window(other.window), handled(other.handled), owned_(other.owned_) {
    copy_data(other);
  }
  Event(Event&& other) noexcept
      : time(other.time),
        window(other.window),
        handled(other.handled),
        owned_(std::move(other.owned_)) {
    copy_data(other);
  }
  Event& operator=(Event other) noexcept {
    std::destroy_at(this);
    std::construct_at(this, std::move(other));
    return *this;
  }
  ~Event() {
    if (std::holds_alternative<FilesDropped>(data)) [[unlikely]] {
      destroy_drop();
    }
  }

  /// Its data if it is a `T`, built in or custom, else null.
  template <class T>
  [[nodiscard]] T* get_if() noexcept {
    if constexpr (BuiltInEvent<T>) {
      return std::get_if<T>(&data);
    } else {
      const auto* const custom = std::get_if<CustomEvent>(&data);
      const bool matches =
          custom != nullptr && custom->type != nullptr && *custom->type == typeid(T);
      return matches ? static_cast<T*>(owned_.get()) : nullptr;
    }
  }
  template <class T>
  [[nodiscard]] const T* get_if() const noexcept {
    return const_cast<Event*>(this)->get_if<T>();
  }

  /// The name of its type, such as "key_pressed".
  [[nodiscard]] std::string_view name() const noexcept;
  [[nodiscard]] bool in(Category category) const noexcept;

  union {
    EventData data;
  };
  /// When it reached thread 0. GLFW does not pass on the system's own stamps.
  TimePoint time;
  WindowId window;
  /// Set it, and no further layer sees the event.
  bool handled = false;

 private:
  template <class T>
  static EventData wrap(const T& what) {
    if constexpr (BuiltInEvent<T> || std::same_as<T, EventData>) {
      return what;
    } else {
      return CustomEvent{&typeid(T)};
    }
  }
  void copy_data(const Event& other) noexcept {
    if (std::holds_alternative<FilesDropped>(other.data)) [[unlikely]] {
      copy_drop(other);
    } else {
      std::memcpy(static_cast<void*>(&data), static_cast<const void*>(&other.data), sizeof data);
    }
  }
  void copy_drop(const Event& other) noexcept;
  void destroy_drop() noexcept;
  void own_text();

  std::shared_ptr<void> owned_;
};

/// Its name and fields on one line. Text is quoted and escaped.
[[nodiscard]] std::string to_string(const Event& event);

/// Picks handlers by the type of an event.
class EventDispatcher {
 public:
  explicit EventDispatcher(Event& event) noexcept : event_(event) {}

  /// Calls `handler` if the event is a `T` that is not yet handled. A handler that returns true
  /// marks it handled. One that returns false, or nothing, does not. Calls can be chained.
  template <class T, std::invocable<T&> Handler>
  const EventDispatcher& dispatch(Handler&& handler) const {
    T* const data = event_.get_if<T>();
    if (data == nullptr || event_.handled) return *this;
    if constexpr (std::is_void_v<std::invoke_result_t<Handler, T&>>) {
      handler(*data);
    } else if (handler(*data)) {
      event_.handled = true;
    }
    return *this;
  }

 private:
  Event& event_;
};

namespace detail {
struct TextFormatter {
  static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }
  static auto write(std::string_view text, fmt::format_context& context) {
    return fmt::format_to(context.out(), "{}", text);
  }
};
}  // namespace detail

}  // namespace mainspring

template <>
struct fmt::formatter<mainspring::Event> : mainspring::detail::TextFormatter {
  static auto format(const mainspring::Event& event, fmt::format_context& context) {
    return write(to_string(event), context);
  }
};

template <mainspring::NamedEnum E>
struct fmt::formatter<E> : mainspring::detail::TextFormatter {
  static auto format(E value, fmt::format_context& context) {
    return write(mainspring::name_of(value), context);
  }
};
