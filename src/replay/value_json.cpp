#include "replay/value_json.hpp"

#include <charconv>
#include <cmath>

#include "replay/format.hpp"

// JSON has neither bytes nor numbers that are not finite. Each is an object with one special key.
namespace mainspring::detail {
namespace {

constexpr const char* bytes_key = "$hex";
constexpr const char* number_key = "$number";

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    hex += digits[static_cast<unsigned char>(byte) / 16U];
    hex += digits[static_cast<unsigned char>(byte) % 16U];
  }
  return hex;
}

std::string from_hex(std::string_view hex) {
  std::string bytes;
  bytes.reserve(hex.size() / 2);
  for (; !hex.empty(); hex.remove_prefix(2)) {
    unsigned char byte = 0;
    if (hex.size() < 2 ||
        std::from_chars(hex.data(), hex.data() + 2, byte, 16).ptr != hex.data() + 2) {
      throw BadLine("\"$hex\" must be pairs of hexadecimal digits");
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

/// `room` counts as the reader's parser does: each key and value, and each end of a list.
nlohmann::ordered_json convert(const Value& value, int depth, std::size_t& room) {
  using Json = nlohmann::ordered_json;
  const auto take_room = [&](std::size_t count) {
    if (depth + 2 > deepest_nesting || room < count) {
      throw BadLine("A value is nested too deeply, or has too many parts");
    }
    room -= count;
  };
  take_room(1);
  if (const auto* const text = std::get_if<std::string>(&value.data)) {
    return from_utf8(*text) ? Json(*text) : (take_room(3), Json{{bytes_key, to_hex(*text)}});
  }
  if (const auto* const number = std::get_if<double>(&value.data)) {
    if (std::isfinite(*number)) return *number;
    take_room(3);
    return {{number_key, std::string{std::signbit(*number) ? "-" : ""} +
                             (std::isnan(*number) ? "nan" : "inf")}};
  }
  if (const auto* const list = std::get_if<Value::List>(&value.data)) {
    const bool is_struct = !list->empty() && !list->front().name.empty();
    take_room(is_struct ? 1 + list->size() : 1);
    Json parts = is_struct ? Json::object() : Json::array();
    for (const Value& part : *list) {
      (is_struct ? parts[part.name] : parts.emplace_back()) = convert(part, depth + 1, room);
    }
    return parts;
  }
  if (const auto* const number = std::get_if<std::int64_t>(&value.data)) return *number;
  if (const auto* const number = std::get_if<std::uint64_t>(&value.data)) return *number;
  if (const auto* const truth = std::get_if<bool>(&value.data)) return *truth;
  return nullptr;
}

}  // namespace

nlohmann::ordered_json value_to_json(const Value& value) {
  std::size_t room = most_values - 32;  // The line has other fields too.
  return convert(value, 0, room);
}

Value value_from_json(const nlohmann::json& json) {
  if (json.is_boolean()) return {json.get<bool>()};
  if (json.is_number_unsigned()) return {json.get<std::uint64_t>()};
  if (json.is_number_integer()) return {json.get<std::int64_t>()};
  if (json.is_number()) return {json.get<double>()};
  if (json.is_string()) return {json.get<std::string>()};
  if (json.is_null()) return {};
  if (json.is_object() && json.size() == 1 && json.front().is_string()) {
    const auto& text = json.front().get_ref<const std::string&>();
    if (json.contains(bytes_key)) return {from_hex(text)};
    if (json.contains(number_key)) {
      const std::string_view size = std::string_view{text}.substr(text.starts_with('-') ? 1 : 0);
      if (size != "nan" && size != "inf")
        throw BadLine(R"("$number" must be "nan" or "inf", with or without a minus)");
      return {std::copysign(size == "nan" ? std::nan("") : HUGE_VAL,
                            text.starts_with('-') ? -1.0 : 1.0)};
    }
  }
  Value::List parts;
  parts.reserve(json.size());
  for (auto at = json.begin(); at != json.end(); ++at) {
    parts.push_back(value_from_json(*at));
    if (json.is_object()) parts.back().name = at.key();
  }
  return {std::move(parts)};
}

}  // namespace mainspring::detail
