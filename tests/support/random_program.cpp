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
  std::atomic<bool> used_dead_object = false, closed_window_threw = false, starved = false;
};

/// A member of an object whose constructor is about to throw.
class Doomed {
 public:
  /// Gives `scope` each kind of work that points at this.
  Doomed(Ledger& ledger, const ms::Scope& scope, const ms::Queue& queue) {
    const auto touch = [&ledger, dead = dead_] {
      std::this_thread::yield();
      if (*dead) ledger.used_dead_object = true;
    };
    scope.async(queue, touch);
    scope.every(queue, 20us, touch);
    scope.spawn(queue, [touch, queue]() -> ms::Task<> {
      for (;; touch()) co_await queue;
    });
  }
  Doomed(const Doomed&) = delete;
  ~Doomed() {
    *dead_ = true;
    std::this_thread::sleep_for(50us);  // The other members take time to destroy too.
  }

 private:
  std::shared_ptr<std::atomic<bool>> dead_ = std::make_shared<std::atomic<bool>>(false);
};

class FailingLayer final : public ms::Layer {
 public:
  FailingLayer(Ledger& ledger, const ms::Queue& queue) : member_(ledger, scope(), queue) {
    throw Planned{};
  }

 private:
  Doomed member_;
};

/// Posts a save through `scope`, as a task or as a coroutine.
void save(Ledger& ledger, const ms::Scope& scope, const ms::Queue& queue) {
  ledger.accepted += scope.async(queue, [&ledger] { ++ledger.ran; }) ? 1 : 0;
  const bool spawned = scope.spawn(queue, [&ledger]() -> ms::Task<> {
    co_await ms::global_queue(ms::Priority::blocking);
    ++ledger.ran;
  });
  ledger.accepted += spawned ? 1 : 0;
}

/// A member whose task ends only when its own scope stops.
class Watcher {
 public:
  Watcher() {
    scope_.async(ms::global_queue(ms::Priority::blocking), [token = scope_.stop_token()] {
      while (!token.stop_requested()) std::this_thread::sleep_for(200us);
    });
  }

 private:
  ms::Scope scope_;
};

/// A thread that keeps the core busy, and counts how much of it that took.
class Load {
 public:
  /// Whether a background task that a frame waits for gets a fiftieth of what this thread gets.
  [[nodiscard]] bool leaves_room_on(const ms::Queue& background) const {
    constexpr long steps = 500'000;
    const long before = steps_;
    background.async([] {
      for (std::atomic<long> own = 0; ++own < steps;) {
      }
    });
    background.sync([] {});
    return steps_ - before < 50 * steps;
  }

 private:
  std::atomic<long> steps_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) {
    while (!stop.stop_requested()) ++steps_;
  }};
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
  BusyLayer(Ledger& ledger, const ms::Queue& elsewhere) : ledger_(ledger), elsewhere_(elsewhere) {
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
  void on_detach() override {
    --ledger_.attached;
    save(ledger_, scope(), elsewhere_);
  }
  void on_update(ms::Frame& frame) override {
    frame.draw([this, object = object_](ms::Gpu& gpu) {
      std::ignore = object.get(gpu);
      ++*touched_;
    });
  }

  Ledger& ledger_;
  ms::Queue elsewhere_;
  std::unique_ptr<std::atomic<int>> touched_ = std::make_unique<std::atomic<int>>(0);
  ms::GpuOwned<Counted> object_ = app().gl_queue().make<Counted>(&ledger_);
};

class RandomApplication final : public ms::Application {
 public:
  RandomApplication(const ms::Options& options, unsigned seed, Ledger& ledger, const Load* load)
      : Application(options), random_(seed), ledger_(ledger), load_(load) {
    if (random_() % 16 == 0) {
      doomed_.emplace(ledger_, scope(), any_queue());
      throw Planned{};
    }
    if (random_() % 128 == 0) watcher_.emplace();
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

  const ms::Queue& any_queue() { return queues_[random_() % queues_.size()]; }

  /// A worker uses the window while the user closes it.
  void close_under_worker(const std::shared_ptr<ms::Window>& window) {
    scope().async(ms::global_queue(), [this, window, stop = scope().stop_token()] {
      // The frame that would close it may be waiting for this worker, so the task does not last.
      const ms::TimePoint end = ms::Clock::now() + 20ms;
      const auto goes_on = [&] { return !stop.stop_requested() && ms::Clock::now() < end; };
      try {
        for (int turn = 0; !window->is_closed() && goes_on(); ++turn) {
          if (turn == 1) window->inject(ms::WindowClose{});
          std::this_thread::yield();
          window->set_title(std::to_string(window->size().width + turn));
        }
      } catch (const ms::UsageError&) {
        ledger_.closed_window_threw = true;
      }
    });
  }

  void act() {
    const ms::Queue& queue = any_queue();
    const auto side = [&] { return static_cast<int>(20 + random_() % 60); };
    switch (random_() % 11) {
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
      case 8:
        if (!windows_.empty()) close_under_worker(windows_.back()), windows_.pop_back();
        return;
      case 9:
        try {
          push_layer<FailingLayer>(ledger_, queue);
        } catch (const Planned&) {
        }
        return;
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
    ms::parallel_for(windows_.size(),
                     [&](std::size_t at) { std::ignore = frame.visible(*windows_[at]); });
    for (const auto& other : windows_) frame.draw(*other, [] {});
    if (load_ != nullptr && frame.index() == 0 && !load_->leaves_room_on(bulk_)) {
      ledger_.starved = true;
    }
  }

  void on_detach() override {
    for (const ms::Queue& queue : queues_) post(queue, [] {});
    save(ledger_, scope(), any_queue());
    save(ledger_, own_scope_, any_queue());
  }

  std::minstd_rand random_;
  Ledger& ledger_;
  const Load* load_;
  const ms::Queue bulk_ = ms::Queue::serial("bulk", ms::Priority::background);
  const std::array<ms::Queue, 9> queues_{main_queue(),
                                         frame_queue(),
                                         gl_queue(),
                                         dialog_queue(),
                                         ms::global_queue(ms::Priority::high),
                                         ms::global_queue(),
                                         ms::global_queue(ms::Priority::background),
                                         ms::global_queue(ms::Priority::blocking),
                                         ms::Queue::serial("serial")};
  std::vector<ms::Layer*> layers_;
  std::vector<std::shared_ptr<ms::Window>> windows_;
  ms::PixelSize framebuffer_ = window().framebuffer_size();
  char32_t sent_ = 0;
  char32_t received_ = 0;
  std::optional<Doomed> doomed_;
  std::optional<Watcher> watcher_;
  ms::Scope own_scope_;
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
  std::optional<Load> load;
  if (options.busy) load.emplace();
  try {
    RandomApplication app{chosen, mixed, ledger, load ? &*load : nullptr};
    const std::jthread other{[&] { app.interfere(mixed); }};
    try {
      app.run();
    } catch (const Planned&) {
      rethrown = true;
    }
  } catch (const Planned&) {  // From the constructor.
  }

  std::string broken;
  const auto expect = [&](bool holds, const char* otherwise) { broken += holds ? "" : otherwise; };
  expect(ledger.accepted == ledger.ran, "An accepted task did not run exactly once. ");
  expect(ledger.attached == 0, "A layer was not detached. ");
  expect(ledger.objects == 0, "A GL object or a coroutine was not destroyed. ");
  expect(rethrown == (ledger.thrown > 0), "An exception was lost. ");
  expect(!ledger.event_lost, "An event was lost or reordered. ");
  expect(!ledger.size_disagreed, "A frame's size disagreed with its events. ");
  expect(!ledger.used_dead_object, "Work outlived the members of its owner. ");
  expect(!ledger.closed_window_threw, "A call threw because the user closed its window. ");
  expect(!ledger.starved, "A frame waited for a background task that got no time. ");
  return broken;
}
