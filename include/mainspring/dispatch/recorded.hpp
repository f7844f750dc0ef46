#pragma once

#include <string_view>
#include <tuple>

#include "mainspring/core/detail/function.hpp"
#include "mainspring/core/detail/value.hpp"

namespace mainspring {

namespace detail {
[[nodiscard]] bool is_recording_or_replaying() noexcept;
/// Calls one of the two: `make` in a live run, and `load` in a replay.
void record_value(std::string_view name, FunctionRef<Value&> make, FunctionRef<const Value&> load);
}  // namespace detail

/// Wraps what comes from outside the program, such as a seed, a file's contents or the time of day.
/// It gives the result of `fn`, and a recording stores that. A replay gives what was stored, and
/// does not call `fn`. If `fn` threw, a replay throws an `Error` with the same message.
///
/// Any thread, from the application's constructor until its last frame. docs/replay.md lists the
/// types that can be stored.
template <std::invocable F>
auto recorded(std::string_view name, F fn) -> std::remove_cvref_t<std::invoke_result_t<F&>> {
  using T = std::remove_cvref_t<std::invoke_result_t<F&>>;
  if (!detail::is_recording_or_replaying()) return fn();
  if constexpr (std::is_void_v<T>) {
    std::ignore = recorded(name, [&] { return (fn(), true); });
  } else {
    std::optional<T> result;
    auto make = [&](detail::Value& value) { value = detail::to_value(result.emplace(fn())); };
    auto load = [&](const detail::Value& value) { result.emplace(detail::from_value<T>(value)); };
    detail::record_value(name, detail::FunctionRef<detail::Value&>{make},
                         detail::FunctionRef<const detail::Value&>{load});
    return std::move(result).value();
  }
}

}  // namespace mainspring
