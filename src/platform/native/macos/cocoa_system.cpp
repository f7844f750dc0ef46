#include <dispatch/dispatch.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <bit>
#include <utility>

#include "core/os.hpp"
#include "platform/native/context_gate.hpp"
#include "platform/native/macos/display_link.hpp"
#include "platform/native/native.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

ContextGate& gate() {
  static auto* const instance = new ContextGate;
  return *instance;
}

template <class Result = void, class... Args>
Result send(void* object, const char* message, Args... args) {
  return reinterpret_cast<Result (*)(void*, SEL, Args...)>(objc_msgSend)(
      object, sel_registerName(message), args...);
}

/// 0 if the window is on none.
CGDirectDisplayID display_of(void* window) {
  const os::WorkScope pool;
  void* const key =
      send<void*>(objc_getClass("NSString"), "stringWithUTF8String:", "NSScreenNumber");
  void* const description = send<void*>(send<void*>(window, "screen"), "deviceDescription");
  return send<unsigned>(send<void*>(description, "objectForKey:", key), "unsignedIntValue");
}

void soon_on_main(void* context, dispatch_function_t call) {
  dispatch_after_f(dispatch_time(DISPATCH_TIME_NOW, 1'000'000), dispatch_get_main_queue(), context,
                   call);
}

constinit void (*plain_update)(id, SEL) = nullptr;

// On a move or a resize the toolkit updates the context before any callback of ours, so the lock
// has to go into that very method.
void guarded_update(id context, SEL selector) {
  if (gate().try_change(100ms, [&] { plain_update(context, selector); })) return;
  send(context, "retain");
  soon_on_main(context, [](void* retained) {
    send(retained, "update");
    send(retained, "release");
  });
}

class CocoaWindow final : public NativeWindow {
 public:
  explicit CocoaWindow(const NativeHandles& window) : NativeWindow(window) {
    link_.follow(display_of(std::bit_cast<void*>(window.window)));
    if (plain_update != nullptr) return;
    Method update =
        class_getInstanceMethod(objc_getClass("NSOpenGLContext"), sel_registerName("update"));
    plain_update = reinterpret_cast<void (*)(id, SEL)>(
        method_setImplementation(update, reinterpret_cast<IMP>(guarded_update)));
  }

  void before_gl_calls() noexcept override { gate().begin_drawing(); }
  void after_gl_calls() noexcept override { gate().end_drawing(); }

  std::vector<Vblanks*> vblanks() override { return {&link_}; }
  void on_event(const EventData& event) override {
    if (Event{event}.in(Category::window))
      link_.follow(display_of(std::bit_cast<void*>(handles.window)));
  }

 private:
  DisplayLink link_;
};

class CocoaSystem final : public NativeSystem {
 public:
  explicit CocoaSystem(const Toolkit& toolkit) : NativeSystem(toolkit) { living_ = this; }
  ~CocoaSystem() override { living_ = nullptr; }

  // A live resize and an open menu hold a toolkit's wait, but the system drains its main queue
  // there.
  void wake() noexcept override {
    dispatch_async_f(dispatch_get_main_queue(), nullptr, serve);
    toolkit_.wake();
  }

  // Without a sleep, no wake-up is armed for a loop that starts in this very call.
  void wait_events(TimePoint deadline) override {
    if (deadline == TimePoint{}) dispatch_async_f(dispatch_get_main_queue(), nullptr, serve);
    toolkit_.wait_events(deadline);
  }

 private:
  static void serve(void* /*context*/) {
    if (living_ != nullptr && living_->toolkit_.host.serve_nested()) soon_on_main(nullptr, serve);
  }

  static inline CocoaSystem* living_ = nullptr;  // The system's queue may outlive it. Thread 0.
};

}  // namespace

std::unique_ptr<NativeWindow> NativeWindow::attach(const NativeHandles& handles,
                                                   const Host& /*host*/) {
  if (handles.system != WindowSystem::cocoa) return std::make_unique<NativeWindow>(handles);
  return std::make_unique<CocoaWindow>(handles);
}

std::unique_ptr<NativeSystem> NativeSystem::create(WindowSystem /*system*/,
                                                   const Toolkit& toolkit) {
  return std::make_unique<CocoaSystem>(toolkit);
}

}  // namespace mainspring::detail
