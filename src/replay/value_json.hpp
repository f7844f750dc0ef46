#pragma once

#include <nlohmann/json.hpp>

#include "mainspring/core/detail/value.hpp"

namespace mainspring::detail {

// The limits on a line of a recording.
inline constexpr int deepest_nesting = 32;
inline constexpr std::size_t most_values = 200'000;

// Each throws `BadLine` for what a recording cannot hold.
[[nodiscard]] nlohmann::ordered_json value_to_json(const Value& value);
[[nodiscard]] Value value_from_json(const nlohmann::json& json);

}  // namespace mainspring::detail
