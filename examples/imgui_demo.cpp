// Dear ImGui's demo window. Pushing the overlay is all the set-up, in any thread mode.

#include <epoxy/gl.h>

#include <mainspring/flags.hpp>
#include <mainspring/imgui.hpp>

namespace ms = mainspring;

namespace {

class Demo final : public ms::Application {
 public:
  Demo() : Application({.window = {.title = "ImGui", .size = {1240, 800}}}) {
    push_overlay<ms::ImGuiOverlay>();
    push_overlay<ms::Inspector>();
  }

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    frame.draw([] {
      glClearColor(0.2F, 0.25F, 0.3F, 1);
      glClear(GL_COLOR_BUFFER_BIT);
    });
    ImGui::ShowDemoWindow();
  }
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  return Flags{"Dear ImGui's demo window, and the inspector."}.create<Demo>(arguments);
}
