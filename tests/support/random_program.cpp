#include "support/random_program.hpp"

#include <mainspring/mainspring.hpp>
#include <random>
#include <thread>

namespace {

namespace ms = mainspring;
using namespace std::chrono_literals;

struct Planned : std::runtime_error {
  Planned() : std::runtime_error("planned") {}
};

struct Ledger {
  std::atomic<int> accepted = 0, ran = 0;
  std::atomic<int> attached = 0, objects = 0, thrown = 0;
  std::atomic<bool> event_lost = false, size_disagreed = false;
};

class Counted {
 public:
  explicit Counted(Ledger* ledger) : ledger_(ledger) { ++ledger_->objects; }
  Counted(const Counted&) = delete;
  ~Counted() { --ledger_->objects; }

 private:
  Ledger* ledger_;
};

class BusyLayer final : public ms::Layer {
 public:
  BusyLayer(Ledger& ledger, const ms::Queue& elsewhere) : ledger_(ledger) {
    scope().every(elsewhere, 100us, [this] { ++*touched_; });
    scope().async(elsewhere, [this] { ++*touched_; });
    spawn(wander(elsewhere));
  }

 private:
  ms::Task<> wander(ms::Queue elsewhere) {
    const Counted local{&ledger_};
    for (;; ++*touched_) {
      co_await elsewhere;
      co_await ms::delay(20us);
      co_await app().gl_queue();
      co_await app().next_frame();
    }
  }

  void on_attach() override { ++ledger_.attached; }
  void on_detach() override { --ledger_.attached; }
  void on_update(ms::Frame& frame) override {
    frame.draw([this, object = object_](ms::Gpu& gpu) {
      std::ignore = object.get(gpu);
      ++*touched_;
    });
  }

  Ledger& ledger_;
  std::unique_ptr<std::atomic<int>> touched_ = std::make_unique<std::atomic<int>>(0);
  ms::GpuOwned<Counted> object_ = app().gl_queue().make<Counted>(&ledger_);
};

class RandomApplication final : public ms::Application {
 public:
  RandomApplication(const ms::Options& options, unsigned seed, Ledger& ledger)
      : Application(options), random_(seed), ledger_(ledger) {
    for (auto left = random_() % 4; left > 0; --left) act();
  }

  /// What another thread does meanwhile.
  void interfere(unsigned seed) {
    std::minstd_rand random{seed + 1};
    for (auto left = random() % 40; left > 0; --left) {
      for (auto flood = random() % 30; flood > 0; --flood) {
        window().inject(ms::MouseMoved{});
        window().inject(ms::TextEntered{++sent_});
      }
      post(queues_[random() % queues_.size()], [] {});
      if (random() % 8 == 0) std::this_thread::sleep_for(random() % 200 * 1us);
    }
    if (random() % 4 == 0) return quit();
    if (random() % 4 == 0) return window().inject(ms::WindowClose{});
    post(queues_[random() % queues_.size()], [this, fails = random() % 4 == 0] {
      if (!fails) return quit();
      ++ledger_.thrown;
      throw Planned{};
    });
  }

 private:
  template <class F>
  void post(const ms::Queue& queue, F fn) {
    const bool accepted = queue.async([&ledger = ledger_, fn] {
      ++ledger.ran;
      fn();
    });
    if (accepted) ++ledger_.accepted;
  }

  void act() {
    const ms::Queue& queue = queues_[random_() % queues_.size()];
    const auto side = [&] { return static_cast<int>(20 + random_() % 60); };
    switch (random_() % 9) {
      case 0:
        return layers_.push_back(&push_layer<BusyLayer>(ledger_, queue));
      case 1:
        return layers_.push_back(&push_overlay<BusyLayer>(ledger_, queue));
      case 2:
        if (!layers_.empty()) remove_layer(*layers_.back()), layers_.pop_back();
        return;
      case 3:
        return window().set_size({side(), side()});
      case 4:
        if (windows_.size() < 3) windows_.push_back(open_window(options().window));
        return;
      case 5:
        if (!windows_.empty()) close_window(*windows_.back()), windows_.pop_back();
        return;
      case 6:
        return ms::parallel_for(20, [](std::size_t) {});
      case 7:
        return post(ms::global_queue(), [main = main_queue()] { main.sync([] {}); });
      default:
        return post(queue, [] {});
    }
  }

  void on_event(ms::Event& event) override {
    if (event.window != window().id()) return;
    if (const auto* const text = event.get_if<ms::TextEntered>()) {
      if (text->code_point != ++received_) ledger_.event_lost = true;
    }
    if (const auto* const size = event.get_if<ms::FramebufferResized>()) {
      framebuffer_ = {size->width, size->height};
    }
  }

  void on_update(ms::Frame& frame) override {
    if (frame.index() < 200) act();
    frame.draw([&ledger = ledger_, seen = framebuffer_](ms::Gpu& gpu) {
      if (gpu.framebuffer_size() != seen) ledger.size_disagreed = true;
    });
    for (const auto& other : windows_) frame.draw(*other, [] {});
  }

  void on_detach() override {
    for (const ms::Queue& queue : queues_) post(queue, [] {});
  }

  std::minstd_rand random_;
  Ledger& ledger_;
  const std::array<ms::Queue, 6> queues_{main_queue(),       frame_queue(),
                                         gl_queue(),         dialog_queue(),
                                         ms::global_queue(), ms::Queue::serial("serial")};
  std::vector<ms::Layer*> layers_;
  std::vector<std::shared_ptr<ms::Window>> windows_;
  ms::PixelSize framebuffer_ = window().framebuffer_size();
  char32_t sent_ = 0;
  char32_t received_ = 0;
};

}  // namespace

std::string run_random_program(unsigned seed, RandomProgramOptions options) {
  const unsigned mixed = seed * 2654435761U;
  const ms::Options chosen{
      .window = {.size = {40, 30}, .gl = {.api = options.gl ? ms::GlApi::core : ms::GlApi::none}},
      .threads = static_cast<ms::Threads>(seed % 3),
      .headless = options.headless,
      .frame_rate = seed / 3 % 3 == 0 ? 2000 : 0,
      .on_demand = seed / 9 % 4 == 0};
  Ledger ledger;
  bool rethrown = false;
  {
    RandomApplication app{chosen, mixed, ledger};
    const std::jthread other{[&] { app.interfere(mixed); }};
    try {
      app.run();
    } catch (const Planned&) {
      rethrown = true;
    }
  }

  std::string broken;
  const auto expect = [&](bool holds, const char* otherwise) { broken += holds ? "" : otherwise; };
  expect(ledger.accepted == ledger.ran, "An accepted task did not run exactly once. ");
  expect(ledger.attached == 0, "A layer was not detached. ");
  expect(ledger.objects == 0, "A GL object or a coroutine was not destroyed. ");
  expect(rethrown == (ledger.thrown > 0), "An exception was lost. ");
  expect(!ledger.event_lost, "An event was lost or reordered. ");
  expect(!ledger.size_disagreed, "A frame's size disagreed with its events. ");
  return broken;
}
