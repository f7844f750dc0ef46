#include "platform/signal_handlers.hpp"

#include "core/windows/win32.hpp"

namespace mainspring::os {
namespace {

// It runs on a thread that the system makes for it.
BOOL WINAPI on_console_event(DWORD event) {
  const bool from_keyboard = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  if (note_quit_signal(from_keyboard)) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), forced_exit_message.data(),
              static_cast<DWORD>(forced_exit_message.size()), &written, nullptr);
    TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
  }
  // When the console closes, the process ends as soon as this returns. So it does not, and the
  // program has the few seconds that the system grants to shut down and exit by itself.
  if (!from_keyboard) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void install_quit_handlers() noexcept { SetConsoleCtrlHandler(on_console_event, TRUE); }

void remove_quit_handlers() noexcept { SetConsoleCtrlHandler(on_console_event, FALSE); }

}  // namespace mainspring::os
