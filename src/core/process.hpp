#pragma once

/// What happens to the process as a whole. Each family of systems has one file that implements it.
namespace mainspring::os {

/// Keeps this library's code in memory for good, even if it is part of a plug-in that is unloaded.
void stay_loaded() noexcept;

/// Has `call` run in the child of each later `fork`. It must be safe in a signal handler.
void in_forked_child(void (*call)()) noexcept;

/// If this thread calls `exit`, `call` runs before any static object is destroyed. Null takes that
/// back, which the thread must do before it ends. Windows offers no such moment, and ignores it.
void before_exit_from_thread(void (*call)()) noexcept;

}  // namespace mainspring::os
