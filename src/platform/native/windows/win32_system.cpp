#include <bit>
#include <utility>

#include "core/windows/win32.hpp"
#include "platform/native/native.hpp"
#include "platform/native/windows/win32_vblanks.hpp"
#include "platform/signal_handlers.hpp"

namespace mainspring::detail {
namespace {

/// Hears of the end of the session, which the system tells a process's windows in no set order.
class Win32Window final : public NativeWindow {
 public:
  explicit Win32Window(const NativeHandles& window) : NativeWindow(window) {
    auto* const handle = std::bit_cast<HWND>(window.window);
    SetPropW(handle, toolkit_procedure,
             std::bit_cast<HANDLE>(GetWindowLongPtrW(handle, GWLP_WNDPROC)));
    SetWindowLongPtrW(handle, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(&on_message));
  }

  std::vector<Vblanks*> vblanks() override { return {monitor_.get(), compositor_.get()}; }

 private:
  static constexpr const wchar_t* toolkit_procedure = L"MainspringProcedure";

  static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_ENDSESSION && first != FALSE) std::ignore = os::note_quit_signal(false);
    const auto procedure = std::bit_cast<WNDPROC>(GetPropW(window, toolkit_procedure));
    if (message == WM_NCDESTROY) RemovePropW(window, toolkit_procedure);
    return CallWindowProcW(procedure, window, message, first, second);
  }

  std::unique_ptr<Vblanks> monitor_ = make_monitor_vblanks(std::bit_cast<HWND>(handles.window));
  std::unique_ptr<Vblanks> compositor_ =
      make_compositor_vblanks(std::bit_cast<HWND>(handles.window));
};

/// While the user drags or sizes a window, the system runs a loop of its own and a toolkit's does
/// not return. That loop still dispatches messages, so the wake-up is one, to a window of ours.
class Win32System final : public NativeSystem {
 public:
  explicit Win32System(const Toolkit& toolkit)
      : NativeSystem(toolkit),
        window_(CreateWindowExW(0, L"Message", nullptr, 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr,
                                nullptr, nullptr)) {
    if (window_ == nullptr) throw PlatformError("Could not make a message-only window.");
    SetWindowLongPtrW(window_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    SetWindowLongPtrW(window_, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(&on_message));
  }
  ~Win32System() override { DestroyWindow(window_); }

  void wake() noexcept override { PostMessageW(window_, WM_APP, 0, 0); }

  // A toolkit's own timed wait has the coarse timeout.
  void wait_events(TimePoint deadline) override {
    HANDLE timer = deadline != never ? timer_.set(deadline) : nullptr;
    MsgWaitForMultipleObjectsEx(timer != nullptr ? 1 : 0, &timer, INFINITE, QS_ALLINPUT,
                                MWMO_INPUTAVAILABLE);
    // We are on the way to the top of the loop, which serves the queue. If the poll enters a modal
    // loop instead, the timer takes over from the wake-ups that are dropped here or were never
    // sent.
    for (MSG message; PeekMessageW(&message, window_, WM_APP, WM_APP, PM_REMOVE) != 0;) {
    }
    look_again();
    toolkit_.wait_events({});
    KillTimer(window_, 1);
  }

 private:
  static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message != WM_APP && message != WM_TIMER)
      return DefWindowProcW(window, message, first, second);
    std::bit_cast<Win32System*>(GetWindowLongPtrW(window, GWLP_USERDATA))->serve();
    return 0;
  }

  void serve() {
    KillTimer(window_, 1);
    if (toolkit_.host.serve_nested()) look_again();
    if (toolkit_.host.is_quitting()) EnumThreadWindows(GetCurrentThreadId(), cancel_modal_loop, 0);
  }

  // A posted message goes before all input, so posting another would freeze the drag. A timer's
  // goes after it.
  void look_again() const { SetTimer(window_, 1, USER_TIMER_MINIMUM, nullptr); }

  // The first ends a drag or a menu. Escape ends a keyboard move, and most dialogs.
  static BOOL CALLBACK cancel_modal_loop(HWND window, LPARAM /*unused*/) {
    SendMessageW(window, WM_CANCELMODE, 0, 0);
    PostMessageW(window, WM_KEYDOWN, VK_ESCAPE, 0);
    return TRUE;
  }

  HWND window_;
  os::PreciseTimer timer_;
};

}  // namespace

std::unique_ptr<NativeWindow> NativeWindow::attach(const NativeHandles& handles,
                                                   const Host& /*host*/) {
  if (handles.system != WindowSystem::win32) return std::make_unique<NativeWindow>(handles);
  return std::make_unique<Win32Window>(handles);
}

std::unique_ptr<NativeSystem> NativeSystem::create(WindowSystem /*system*/,
                                                   const Toolkit& toolkit) {
  return std::make_unique<Win32System>(toolkit);
}

}  // namespace mainspring::detail
