#pragma once

#include <string_view>

namespace mainspring {

/// Names the calling thread for logs, errors and debuggers. The first 31 bytes are kept.
void set_thread_name(std::string_view name);

/// The calling thread's name: the one it was given, else "main" on thread 0, else "thread N".
/// The view is valid until the thread ends or is renamed.
[[nodiscard]] std::string_view thread_name();

}  // namespace mainspring
