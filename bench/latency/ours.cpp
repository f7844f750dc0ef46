#include <linux/input-event-codes.h>

#include <thread>

#include "latency/game.hpp"
#include "latency/keyboard.hpp"
#include "latency/plain_backend.hpp"
#include "vulkan/swapchain.hpp"

namespace {

void instrument(ms::Window& window, Probe& probe) {
  listen_for_key_signals([to = window.shared_from_this()](std::uint32_t code) {
    const ms::Key key = code == KEY_ESC ? ms::Key::escape : ms::Key::space;
    to->inject(ms::KeyPressed{key});
    to->inject(ms::KeyReleased{key});
  });
  const ms::NativeHandles native = window.native_handles();
  if (native.system != ms::WindowSystem::wayland) return;
  probe.attach(static_cast<wl_display*>(native.display), std::bit_cast<wl_surface*>(native.window));
}

ms::Options options_for(Probe& probe, const std::string& variant) {
  ms::Options options{.window = {.size = {window_width, window_height}},
                      .threads = ms::from_name<ms::Threads>(variant).value_or(ms::Threads::frame)};
  if (variant == "vulkan") options.window.gl.api = ms::GlApi::none;
  if (variant == "swap_returns") {
    options.platform = [&probe] { return ms::Platform::make<PlainBackend>(probe); };
  }
  return options;
}

class Measured final : public ms::Application {
 public:
  Measured(Probe& probe, const std::string& variant)
      : Application(options_for(probe, variant)), probe_(probe) {
    instrument(window(), probe);
    if (variant != "vulkan") return;
    swapchain_.emplace(vulkan_extensions(), window());
    window().set_presenter({.present = [this](bool vsync) { return swapchain_->present(vsync); },
                            .finish = [this] { swapchain_->finish(); },
                            .skip = [this] { swapchain_->skip(); }});
  }

 private:
  void on_step(ms::Step& step) override { game_.step(step.input().presses(ms::Key::space)); }

  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::escape)) quit();
    presses_ += frame.input().presses(ms::Key::space);
    const Probe::Seen seen = probe_.program == "game"
                                 ? game_.draw(frame.interpolation(), frame.delta_seconds())
                                 : Probe::Seen{presses_};
    frame.draw(
        [this, seen, pointer = frame.input().pointer(), started = probe_.update()](ms::Gpu& gpu) {
          if (probe_.program == "pointer") {
            return probe_.draw({static_cast<int>(std::lround(pointer.x + gpu.late_pointer().x))},
                               started);
          }
          if (!swapchain_) return probe_.draw(seen, started);
          probe_.mark(seen, started);
          swapchain_->draw(gpu.framebuffer_size(), {0, 0, static_cast<float>(seen.presses % 2)});
        });
  }

  Game game_;
  Probe& probe_;
  int presses_ = 0;
  std::optional<Swapchain> swapchain_;
};

/// The loop of examples/bare.
void run_own_loop(Probe& probe) {
  ms::EventMailbox mailbox;
  const auto platform = ms::Platform::desktop();
  const auto window =
      platform->open_window({.size = {window_width, window_height}},
                            [&](ms::Event event) { mailbox.post(std::move(event)); });
  window->set_visible(true);
  instrument(*window, probe);
  std::atomic<bool> done = false;
  const std::jthread frames{[&] {
    window->make_current();
    std::vector<ms::Event> events;
    ms::Input input;
    for (int presses = 0; !input.pressed(ms::Key::escape);) {
      window->wait_for_frame();
      mailbox.take(events);
      input.advance();
      for (const ms::Event& event : events) input.apply(event);
      presses += input.presses(ms::Key::space);
      probe.draw({presses}, probe.update());
      window->swap_buffers();
    }
    window->release_context();
    done = true;
    platform->wake();
  }};
  while (!done) platform->run_once();
}

}  // namespace

void run_ours(Probe& probe, const std::string& variant) {
  if (variant == "own_loop") return run_own_loop(probe);
  Measured{probe, variant}.run();
}
