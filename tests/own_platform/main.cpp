// A platform and a presenter that are written from the installed headers alone. An application and
// a hand-made loop run on them. It exits with 0 if all that was sent arrived.

#include <mainspring/mainspring.hpp>
#include <mainspring/platform/backend.hpp>

namespace {

namespace ms = mainspring;

/// A terminal's window: its user types one key once it is shown.
class TextWindow final : public ms::BackendWindow {
 public:
  TextWindow(ms::Size size, ms::WindowHost host, int& open)
      : size_(size), host_(host), open_(++open) {
    host_.set_monitor(0, 0);  // An unknown rate counts as 60.
  }
  ~TextWindow() override { --open_; }

 private:
  [[nodiscard]] ms::WindowState first_state() const override {
    return {.size = size_, .framebuffer = {size_.width, size_.height}};
  }
  void apply(const ms::WindowChanges& changes) override {
    if (changes.visible == true) host_.emit(ms::KeyPressed{ms::Key::a});
    if (changes.size) host_.emit(ms::WindowResized{changes.size->width, changes.size->height});
  }

  ms::Size size_;
  ms::WindowHost host_;
  int& open_;
};

class Terminal final : public ms::Backend {
 public:
  Terminal(ms::BackendHost host, int& open_windows) : open_windows_(open_windows) {
    host.set_monitors({{.id = 1, .name = "terminal"}});
  }

 private:
  std::unique_ptr<ms::BackendWindow> open_window(const ms::WindowOptions& options,
                                                 ms::WindowHost host) override {
    return std::make_unique<TextWindow>(options.size, host, open_windows_);
  }
  void wait_events(ms::TimePoint deadline) override { sleep_.wait_until(deadline); }
  void wake() noexcept override { sleep_.notify(); }

  int& open_windows_;
  ms::Wakeup sleep_;
};

ms::Presenter counting(std::atomic<int>& frames) {
  return {.present = [&frames](bool /*vsync*/) { return ++frames > 0; }, .has_vsync = false};
}

const ms::WindowOptions text{.size = {80, 25}, .gl = {.api = ms::GlApi::none}};

class Program final : public ms::Application {
 public:
  Program(ms::Threads threads, int& open)
      : Application({.window = text, .threads = threads, .frames = 2000, .platform = [&open] {
                       return ms::Platform::make<Terminal>(open);
                     }}) {
    window().set_presenter(counting(presents_));
  }

 private:
  void on_update(ms::Frame& frame) override {
    if (frame.input().pressed(ms::Key::a)) window().set_size({132, 43});
    if (window().size().width == 132 && presents_ > 3 && monitors().at(0).name == "terminal")
      quit(7);
  }

  std::atomic<int> presents_ = 0;
};

bool hand_made_loop_works(int& open) {
  const auto platform = ms::Platform::make<Terminal>(open);
  const auto window = platform->open_window(text, {});
  std::atomic<int> presents = 0;
  window->set_presenter(counting(presents));
  const ms::TimePoint start = ms::Clock::now();
  for (int frame = 0; frame <= 10; ++frame) {
    window->wait_for_frame();
    platform->run_once({});
    window->swap_buffers();
  }
  for (int unswapped = 0; unswapped < 3; ++unswapped) window->wait_for_frame();
  // However slow the machine, no frame may come before its slot.
  return presents == 11 && ms::Clock::now() - start >= std::chrono::milliseconds{216};
}

}  // namespace

int main() {
  int open = 0;
  for (const auto threads : {ms::Threads::frame, ms::Threads::split, ms::Threads::single}) {
    if (ms::run<Program>(threads, open) != 7) return 1;
  }
  return hand_made_loop_works(open) && open == 0 ? 0 : 1;
}
