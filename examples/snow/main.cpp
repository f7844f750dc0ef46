// Snow. Move the pointer to steer the wind, and click for a gust. F1 to F3 each block a thread.

#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>
#include <numeric>
#include <span>

#include "../stall_keys.hpp"
#include "painter.hpp"
#include "weather.hpp"

#ifdef SNOW_HAS_INSPECTOR
#include <mainspring/imgui.hpp>
#endif

namespace ms = mainspring;
using namespace std::chrono_literals;

namespace {

class Snow final : public ms::Application {
 public:
  explicit Snow(int flakes)
      : Application({.window = {.title = "Snow",
                                .size = {800, 600},
                                .gl = {.depth_bits = 0, .stencil_bits = 0}}}),
        weather_(static_cast<std::size_t>(flakes)) {
    push_layer<StallKeys>();
  }

 private:
  void on_event(ms::Event& event) override {
    if (event.get_if<ms::MouseMoved>() != nullptr) steered_ = true;
  }

  void on_update(ms::Frame& frame) override {
    const ms::Input& input = frame.input();
    if (frame.raw_input().pressed(ms::Key::escape)) quit();
    if (frame.raw_input().pressed(ms::Key::tab)) toggle_inspector();
    show_rate(frame);
    if (!frame.visible()) return;

    const ms::Size size = window().size();
    const Vec pointer{static_cast<float>(input.pointer().x / size.width),
                      static_cast<float>(input.pointer().y / size.height)};
    if (steered_) weather_.steer(pointer);
    if (input.pressed(ms::MouseButton::left)) weather_.gust(pointer);

    // The draw may run on another thread while the next update does, so it gets a copy.
    auto scene = scenes_.take();
    weather_.advance(static_cast<float>(frame.delta_seconds()),
                     static_cast<float>(size.width) / static_cast<float>(size.height), *scene);
    frame.checksum([&] {
      const std::span bytes = std::as_bytes(std::span{scene->flakes});
      return std::accumulate(bytes.begin(), bytes.end(), std::uint64_t{},
                             [](std::uint64_t sum, std::byte byte) {
                               return sum * 31 + static_cast<std::uint64_t>(byte);
                             });
    });
    frame.draw([painter = painter_, scene = std::move(scene)](ms::Gpu& gpu) {
      painter.get(gpu).paint(*scene, gpu.framebuffer_size());
    });
  }

  void show_rate(const ms::Frame& frame) {
    const ms::Duration span = frame.time() - counted_since_;
    if (span < 1s) return;
    const auto frames = static_cast<double>(frame.index() - counted_from_);
    window().set_title(fmt::format("Snow - {:.0f} fps", frames / ms::to_seconds(span)));
    counted_since_ = frame.time();
    counted_from_ = frame.index();
  }

  void toggle_inspector() {
#ifdef SNOW_HAS_INSPECTOR
    if (inspector_ != nullptr) return remove_layer(*std::exchange(inspector_, nullptr));
    if (!std::exchange(has_imgui_, true)) push_overlay<ms::ImGuiOverlay>();
    inspector_ = &push_overlay<ms::Inspector>();
#endif
  }

  Weather weather_;
  ms::Snapshots<Scene> scenes_;
  ms::GpuOwned<Painter> painter_ = gl_queue().make<Painter>();
  bool steered_ = false;
  ms::Duration counted_since_{};
  std::uint64_t counted_from_ = 0;
  [[maybe_unused]] bool has_imgui_ = false;
  [[maybe_unused]] ms::Layer* inspector_ = nullptr;
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  int flakes = 3500;
  return Flags{"Snow. Move the pointer to steer the wind, and click for a gust."}
      .add("--flakes", flakes, 0, 10'000'000, "How many flakes fall")
      .create<Snow>(arguments, flakes);
}
