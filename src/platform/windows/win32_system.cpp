#include <bit>
#include <utility>

#include "core/windows/win32.hpp"
#include "platform/glfw/native.hpp"
#include "platform/signal_handlers.hpp"

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>

namespace mainspring::detail {
namespace {

class Win32Window final : public NativeWindow {
 public:
  explicit Win32Window(GLFWwindow* window) : window_(glfwGetWin32Window(window)) {
    glfw_procedure_ = std::bit_cast<WNDPROC>(
        SetWindowLongPtrW(window_, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(&on_message)));
  }

  [[nodiscard]] NativeHandles handles() const override {
    return {WindowSystem::win32, nullptr, reinterpret_cast<std::uintptr_t>(window_)};
  }

 private:
  // GLFW ignores the end of the session, and the system tells a process's windows in no set order.
  static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_ENDSESSION && first != FALSE) std::ignore = os::note_quit_signal(false);
    return CallWindowProcW(glfw_procedure_, window, message, first, second);
  }

  static inline WNDPROC glfw_procedure_ = nullptr;  // The same for every window.
  HWND window_;
};

/// While the user drags or sizes a window, the system runs a loop of its own and GLFW's does not
/// return. That loop still dispatches messages, so the wake-up is one, to a window of ours.
class Win32System final : public NativeSystem {
 public:
  explicit Win32System(NestedLoop nested)
      : nested_(std::move(nested)),
        window_(CreateWindowExW(0, L"Message", nullptr, 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr,
                                nullptr, nullptr)) {
    if (window_ == nullptr) throw PlatformError("Could not make a message-only window.");
    SetWindowLongPtrW(window_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    SetWindowLongPtrW(window_, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(&on_message));
  }
  ~Win32System() override { DestroyWindow(window_); }

  [[nodiscard]] bool needs_root_context() const override { return true; }

  void wake() noexcept override { PostMessageW(window_, WM_APP, 0, 0); }

  // GLFW's own timed wait has the coarse timeout.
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
    glfwPollEvents();
    KillTimer(window_, 1);
  }

  [[nodiscard]] std::unique_ptr<NativeWindow> attach(GLFWwindow* window,
                                                     const WindowOptions& /*options*/,
                                                     Inject /*inject*/) override {
    return std::make_unique<Win32Window>(window);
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
    if (nested_.serve()) look_again();
    if (nested_.is_quitting()) EnumThreadWindows(GetCurrentThreadId(), cancel_modal_loop, 0);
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

  NestedLoop nested_;
  HWND window_;
  os::PreciseTimer timer_;
};

}  // namespace

void NativeSystem::before_init() {}

const char* NativeSystem::no_display_advice() {
  return "Run it in a desktop session, or headless.";
}

std::unique_ptr<NativeSystem> NativeSystem::create(const NestedLoop& nested) {
  return std::make_unique<Win32System>(nested);
}

}  // namespace mainspring::detail
