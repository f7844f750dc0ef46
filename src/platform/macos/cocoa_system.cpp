#include <dispatch/dispatch.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <utility>

#include "platform/context_gate.hpp"
#include "platform/glfw/native.hpp"

// GLFW's header for it would need the frameworks' headers.
extern "C" id glfwGetCocoaWindow(GLFWwindow* window);

// Cmd+Q needs nothing here: GLFW turns it into a close request for each window.
namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

ContextGate& gate() {
  static auto* const instance = new ContextGate;
  return *instance;
}

void send(void* object, const char* message) {
  reinterpret_cast<void (*)(void*, SEL)>(objc_msgSend)(object, sel_registerName(message));
}

void soon_on_main(void* context, dispatch_function_t call) {
  dispatch_after_f(dispatch_time(DISPATCH_TIME_NOW, 1'000'000), dispatch_get_main_queue(), context,
                   call);
}

constinit void (*plain_update)(id, SEL) = nullptr;

// On a move or a resize GLFW updates the context before any callback of ours, so the lock has to
// go into that very method.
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
  explicit CocoaWindow(GLFWwindow* window) : window_(glfwGetCocoaWindow(window)) {}

  [[nodiscard]] NativeHandles handles() const override {
    return {WindowSystem::cocoa, nullptr, reinterpret_cast<std::uintptr_t>(window_)};
  }
  void before_gl_calls() noexcept override { gate().begin_drawing(); }
  void after_gl_calls() noexcept override { gate().end_drawing(); }

 private:
  id window_;
};

class CocoaSystem final : public NativeSystem {
 public:
  explicit CocoaSystem(NestedLoop nested) : nested_(std::move(nested)) {
    living_ = this;
    if (plain_update != nullptr) return;
    Method update =
        class_getInstanceMethod(objc_getClass("NSOpenGLContext"), sel_registerName("update"));
    plain_update = reinterpret_cast<void (*)(id, SEL)>(
        method_setImplementation(update, reinterpret_cast<IMP>(guarded_update)));
  }
  ~CocoaSystem() override { living_ = nullptr; }

  [[nodiscard]] std::vector<Feature> missing_features() const override {
    return {Feature::icon, Feature::confined_cursor};
  }

  // A live resize and an open menu hold GLFW's wait, but the system drains its main queue there.
  void wake() noexcept override {
    dispatch_async_f(dispatch_get_main_queue(), nullptr, serve);
    glfwPostEmptyEvent();
  }

  // Without a sleep, no wake-up is armed for a loop that starts in this very call.
  void wait_events(TimePoint deadline) override {
    if (deadline == TimePoint{}) dispatch_async_f(dispatch_get_main_queue(), nullptr, serve);
    NativeSystem::wait_events(deadline);
  }

  void hint_window(const WindowOptions& options) override {
    const bool core = options.gl.api == GlApi::core && options.gl.major >= 3;
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, core ? GLFW_TRUE : GLFW_FALSE);
  }

  [[nodiscard]] std::unique_ptr<NativeWindow> attach(GLFWwindow* window,
                                                     const WindowOptions& /*options*/,
                                                     Inject /*inject*/) override {
    return std::make_unique<CocoaWindow>(window);
  }

 private:
  static void serve(void* /*context*/) {
    if (living_ != nullptr && living_->nested_.serve()) soon_on_main(nullptr, serve);
  }

  static inline CocoaSystem* living_ = nullptr;  // The system's queue may outlive it. Thread 0.
  NestedLoop nested_;
};

}  // namespace

void NativeSystem::before_init() {}

const char* NativeSystem::no_display_advice() {
  return "Run it in a desktop session, or headless.";
}

std::unique_ptr<NativeSystem> NativeSystem::create(const NestedLoop& nested) {
  return std::make_unique<CocoaSystem>(nested);
}

}  // namespace mainspring::detail
