#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <thread>

namespace mainspring::detail {

/// A number for the calling thread, never zero and never reused.
[[nodiscard]] unsigned thread_number() noexcept;

/// The name that the program gave the calling thread, or nothing.
[[nodiscard]] std::string_view chosen_thread_name();

/// Makes the calling thread one that gives way to others: for the cores, and for spin locks.
void become_background_thread() noexcept;
[[nodiscard]] bool is_background_thread() noexcept;

/// Starts a named thread. Throws `PlatformError` if the system has none to give.
[[nodiscard]] std::thread start_thread(const std::string& name, std::function<void()> body);

/// Throws the `UsageError` for a `call` that belongs on another thread.
[[noreturn]] void throw_wrong_thread(std::string_view call, std::string_view belongs,
                                     std::string_view fix);

}  // namespace mainspring::detail
