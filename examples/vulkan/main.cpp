// A window with no GL context. Draws and the GL queue order Vulkan's calls just as they do GL's.

#include <cmath>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>

#include "presenter.hpp"

namespace ms = mainspring;

namespace {

class Vulkan final : public ms::Application {
 public:
  Vulkan()
      : Application(
            {.window = {.title = "Vulkan", .size = {640, 480}, .gl = {.api = ms::GlApi::none}}}) {}

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    const auto pulse = static_cast<float>(0.5 + 0.3 * std::sin(frame.seconds()));
    frame.draw([presenter = presenter_, pulse](ms::Gpu& gpu) {
      presenter.get(gpu).present(gpu.framebuffer_size(), {pulse, 0.05F, 0.1F});
    });
  }

  // The handle sees to it that the surface goes before the window does.
  ms::GpuOwned<Presenter> presenter_ =
      gl_queue().make<Presenter>(vulkan_extensions(), std::cref(window()));
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  return Flags{"Clears and presents with Vulkan."}.create<Vulkan>(arguments);
}
