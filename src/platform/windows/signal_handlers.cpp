#include "platform/signal_handlers.hpp"

#include <atomic>
#include <mutex>

#include "core/windows/win32.hpp"

namespace mainspring::os {
namespace {

constinit std::atomic<bool> listening{false};

// When the console closes or the session ends, the process ends as soon as we answer. So we do not,
// and the program has the few seconds that the system grants to shut down and exit by itself.
void withhold_answer() { Sleep(INFINITE); }

// It runs on a thread that the system makes for it.
BOOL WINAPI on_console_event(DWORD event) {
  if (!listening) return FALSE;
  const bool from_keyboard = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  if (note_quit_signal(from_keyboard)) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), forced_exit_message.data(),
              static_cast<DWORD>(forced_exit_message.size()), &written, nullptr);
    TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
  }
  if (!from_keyboard) withhold_answer();
  return TRUE;
}

LRESULT CALLBACK on_session_message(HWND window, UINT message, WPARAM ends, LPARAM reason) {
  const bool is_end = (message == WM_ENDSESSION && ends != FALSE) || message == WM_CLOSE;
  if (!is_end) return DefWindowProcW(window, message, ends, reason);
  if (!listening) return 0;
  std::ignore = note_quit_signal(false);
  if (message == WM_ENDSESSION) withhold_answer();
  return 0;
}

// A program that can have windows hears of a logoff only through a top-level one. This one has a
// thread of its own, so that thread 0 is free to shut down while it withholds its answer.
DWORD WINAPI watch_session(void* /*unused*/) {
  WNDCLASSW kind{};
  kind.lpfnWndProc = on_session_message;
  kind.hInstance = GetModuleHandleW(nullptr);
  kind.lpszClassName = L"MainspringSession";
  RegisterClassW(&kind);
  CreateWindowExW(WS_EX_TOOLWINDOW, kind.lpszClassName, L"", WS_POPUP, 0, 0, 0, 0, nullptr, nullptr,
                  kind.hInstance, nullptr);
  for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
  return 0;
}

}  // namespace

// Both stay for good. The system holds a lock while a console handler runs, so removing ours would
// wait for the very handler that waits for us.
void install_quit_handlers() noexcept {
  static std::once_flag installed;
  listening = true;
  std::call_once(installed, [] {
    SetConsoleCtrlHandler(on_console_event, TRUE);
    const Handle thread{CreateThread(nullptr, 0, watch_session, nullptr, 0, nullptr)};
  });
}

void remove_quit_handlers() noexcept { listening = false; }

}  // namespace mainspring::os
