#pragma once

#include <filesystem>
#include <mainspring/mainspring.hpp>
#include <stop_token>

/// Reads a PNG or JPEG file, upright, and shrunk to fit `longest_side`. Throws `std::runtime_error`
/// with the reason, or `Cancelled` soon after `stop` is requested.
[[nodiscard]] mainspring::Picture decode(const std::filesystem::path& file, int longest_side,
                                         const std::stop_token& stop);

/// Averages pixels until the picture fits `longest_side`.
[[nodiscard]] mainspring::Picture shrink(const mainspring::Picture& picture, int longest_side,
                                         const std::stop_token& stop);
