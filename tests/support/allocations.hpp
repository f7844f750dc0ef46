#pragma once

#include <cstddef>

// Only for a program that links allocations.cpp, which replaces `operator new`.

/// Calls of `operator new` in the whole process.
[[nodiscard]] std::size_t allocations();
/// The bytes that they took and that are not yet deleted.
[[nodiscard]] std::size_t live_bytes();
