#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "rig/process.hpp"

/// Presses or releases a key. The codes are those of linux/input-event-codes.h.
using Keyboard = std::function<void(std::uint32_t code, bool down, const Process& loop)>;

/// A real keyboard of that display. Weston can have none, so there a signal stands for each press.
[[nodiscard]] Keyboard keyboard_of(const std::string& display);

/// For the loop's process. The first comes before it has threads. The second starts one that calls
/// `press` with the code of each key that a signal stands for.
void block_key_signals();
void listen_for_key_signals(std::function<void(std::uint32_t code)> press);
