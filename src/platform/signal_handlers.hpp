#pragma once

#include <string_view>

// The operating system's half of `QuitSignals`.
namespace mainspring::os {

void install_quit_handlers() noexcept;
void remove_quit_handlers() noexcept;

/// The handlers call it, and it is safe there. It returns true for a second Ctrl+C, upon which
/// the handler prints `forced_exit_message` and ends the process.
[[nodiscard]] bool note_quit_signal(bool ctrl_c) noexcept;

inline constexpr std::string_view forced_exit_message =
    "\nmainspring: a second Ctrl+C. Ending at once, with no shutdown.\n";

}  // namespace mainspring::os
