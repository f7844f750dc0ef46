// A window with no GL context. Its frames start just in time, as GL's do, with a FIFO swapchain.

#include <cmath>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>

#include "swapchain.hpp"

namespace ms = mainspring;

namespace {

class Vulkan final : public ms::Application {
 public:
  Vulkan()
      : Application(
            {.window = {.title = "Vulkan", .size = {640, 480}, .gl = {.api = ms::GlApi::none}}}) {
    window().set_presenter({.present = [this](bool vsync) { return swapchain_.present(vsync); },
                            .finish = [this] { swapchain_.finish(); },
                            .skip = [this] { swapchain_.skip(); }});
  }

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    const auto pulse = static_cast<float>(0.5 + 0.3 * std::sin(frame.seconds()));
    frame.draw([this, pulse](ms::Gpu& gpu) {
      swapchain_.draw(gpu.framebuffer_size(), {pulse, 0.05F, 0.1F});
    });
  }

  // A member is destroyed after the last frame, and before the window.
  Swapchain swapchain_{vulkan_extensions(), window()};
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  return Flags{"Clears and presents with Vulkan."}.create<Vulkan>(arguments);
}
