// The parts with no Application: a window, the main queue, and a frame thread made by hand.

#include <epoxy/gl.h>

#include <atomic>
#include <cmath>
#include <mainspring/mainspring.hpp>
#include <thread>

namespace ms = mainspring;

namespace {

void run_frames(ms::Platform& platform, ms::Window& window, ms::EventMailbox& mailbox,
                std::atomic<bool>& quitting) {
  std::vector<ms::Event> events;
  ms::Input input;
  const ms::TimePoint start = ms::Clock::now();
  for (int frame = 0; !quitting; ++frame) {
    const ms::TimePoint on_screen = window.wait_for_frame();
    mailbox.take(events);
    input.advance();
    for (const ms::Event& event : events) {
      input.apply(event);
      if (event.get_if<ms::WindowClose>() != nullptr) quitting = true;
    }
    if (input.pressed(ms::Key::escape)) quitting = true;
    if (input.pressed(ms::Key::space)) {
      platform.main_queue().async([frame] { ms::log::info("Frame {} says hello.", frame); });
    }

    const ms::PixelSize size = window.framebuffer_size();
    glViewport(0, 0, size.width, size.height);
    const auto pulse = static_cast<float>(std::sin(2 * ms::to_seconds(on_screen - start)));
    glClearColor(0.1F, 0.4F + 0.2F * pulse, 0.3F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    window.swap_buffers();
  }
}

void run() {
  ms::EventMailbox mailbox;
  std::atomic<bool> quitting = false;
  const ms::QuitSignals signals{[&] { quitting = true; }};

  const auto platform = ms::Platform::desktop();
  const auto window =
      platform->open_window({.title = "Bare", .size = {640, 480}},
                            [&](ms::Event event) { mailbox.post(std::move(event)); });
  window->set_visible(true);

  std::atomic<bool> done = false;
  const std::jthread frames{[&] {
    ms::set_thread_name("frame");
    window->make_current();
    run_frames(*platform, *window, mailbox, quitting);
    window->release_context();  // Before thread 0 destroys the window.
    done = true;
    platform->wake();
  }};
  try {
    while (!done) platform->run_once();
  } catch (...) {
    quitting = true;
    throw;
  }
}

}  // namespace

int main() {
  try {
    run();
  } catch (const std::exception& error) {
    ms::log::critical("{}", error.what());
    return 1;
  }
}
