// Code that is written for libdispatch itself: its main queue runs on our thread 0.

#include <dispatch/dispatch.h>
#include <epoxy/gl.h>

#include <mainspring/flags.hpp>
#include <mainspring/gcd.hpp>
#include <mainspring/mainspring.hpp>

namespace ms = mainspring;

namespace {

// These two stand for a library that knows nothing of Mainspring.
void show_result(void* /*context*/) { ms::log::info("The result arrives on thread 0."); }

void compute(void* context) {
  ms::log::info("libdispatch computes on a thread of its own.");
  dispatch_async_f(dispatch_get_main_queue(), context, show_result);
}

void start_work() {
  dispatch_async_f(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0), nullptr, compute);
}

class Gcd final : public ms::Application {
 public:
  Gcd() : Application({.window = {.title = "GCD", .size = {480, 320}}}) { start_work(); }

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    if (frame.input().pressed(ms::Key::space)) start_work();
    frame.draw([] {
      glClearColor(0.25F, 0.15F, 0.3F, 1);
      glClear(GL_COLOR_BUFFER_BIT);
    });
  }

  ms::GcdBridge bridge_{main_queue()};
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  return Flags{"libdispatch's main queue on thread 0. Space sends more work."}.create<Gcd>(
      arguments);
}
