// Events of eight types in random order, from their source to a handler for each type.

#include <GLFW/glfw3.h>
#include <SDL3/SDL.h>
#include <linux/input-event-codes.h>

#include <entt/signal/dispatcher.hpp>
#include <mainspring/mainspring.hpp>
#include <random>
#include <thread>

#include "rig/x11_seat.hpp"
#include "support/report.hpp"

namespace {

constexpr std::size_t total = 1'000'000;
constexpr std::size_t batch = 500;  // Below the backlog at which our mailbox would merge moves.

const std::vector<unsigned> kinds = [] {
  std::minstd_rand random{1};
  std::vector<unsigned> drawn(total);
  for (unsigned& kind : drawn) kind = static_cast<unsigned>(random() >> 8U) % 8;
  return drawn;
}();

/// Calls `use` with an event of that kind.
template <class Use>
void make(unsigned kind, Use use) {
  switch (kind) {
    case 0:
      return use(ms::KeyPressed{ms::Key::a});
    case 1:
      return use(ms::KeyReleased{ms::Key::a});
    case 2:
      return use(ms::TextEntered{U'a'});
    case 3:
      return use(ms::MouseMoved{1, 2, 3, 4});
    case 4:
      return use(ms::MousePressed{});
    case 5:
      return use(ms::MouseReleased{});
    case 6:
      return use(ms::MouseScrolled{0, 1});
    default:
      return use(ms::WindowFocused{true});
  }
}

struct alignas(64) Handlers {
  template <class T>
  void on(const T& event) {
    keep(event);
    sum += T::name.size();
    ++handled;
  }
  void dispatch(ms::Event& event) {
    const auto handle = [this](const auto& what) { on(what); };
    ms::EventDispatcher{event}
        .dispatch<ms::KeyPressed>(handle)
        .dispatch<ms::KeyReleased>(handle)
        .dispatch<ms::TextEntered>(handle)
        .dispatch<ms::MouseMoved>(handle)
        .dispatch<ms::MousePressed>(handle)
        .dispatch<ms::MouseReleased>(handle)
        .dispatch<ms::MouseScrolled>(handle)
        .dispatch<ms::WindowFocused>(handle);
  }
  std::size_t sum = 0;
  std::size_t handled = 0;
};

/// `post(kind)` runs on one thread and `drain()` on another, or in turn on the same. The producer
/// stays at most two batches ahead, as input does of a frame loop.
template <class Post, class Drain>
double stream(bool two_threads, Handlers& handlers, Post post, Drain drain) {
  alignas(64) std::atomic<std::size_t> posted = 0;
  alignas(64) std::atomic<std::size_t> handled = 0;
  const auto post_batch = [&] {
    for (std::size_t i = posted, end = i + batch; i < end; ++i) post(kinds[i]);
    posted += batch;
  };
  const ms::Duration time = time_of([&] {
    std::jthread producer;
    if (two_threads) {
      producer = std::jthread{[&] {
        while (posted < total) {
          if (posted <= handled + batch) post_batch();
        }
      }};
    }
    while (handlers.handled < total) {
      if (!two_threads) post_batch();
      if (posted <= handled) continue;
      drain();
      handled = handlers.handled;
    }
  });
  return in_ns(time) / total;
}

double ours(bool two_threads, bool stamped) {
  ms::EventMailbox mailbox;
  std::vector<ms::Event> events;
  Handlers handlers;
  const auto post = [&](unsigned kind) {
    make(kind, [&](auto what) {
      mailbox.post(ms::Event{what, 1, stamped ? ms::Clock::now() : ms::TimePoint{}});
    });
  };
  return stream(two_threads, handlers, post, [&] {
    mailbox.take(events);
    for (ms::Event& event : events) handlers.dispatch(event);
  });
}

double entt_queue() {
  entt::dispatcher dispatcher;
  Handlers handlers;
  for (unsigned kind = 0; kind < 8; ++kind) {
    make(kind,
         [&]<class T>(T) { dispatcher.sink<T>().template connect<&Handlers::on<T>>(handlers); });
  }
  const auto post = [&](unsigned kind) {
    make(kind, [&](auto what) { dispatcher.enqueue(what); });
  };
  return stream(false, handlers, post, [&] { dispatcher.update(); });
}

double sdl3_queue(bool stamped) {
  SDL_Init(SDL_INIT_EVENTS);
  Handlers handlers;
  const auto post = [stamped](unsigned kind) {
    SDL_Event event{};
    event.common.timestamp = stamped ? 0 : 1;  // It reads the clock for a stamp of zero.
    event.type = SDL_EVENT_USER + kind;
    SDL_PushEvent(&event);
  };
  std::vector<SDL_Event> events(2 * batch);
  const double time = stream(true, handlers, post, [&] {
    const int count =
        SDL_PeepEvents(events.data(), 2 * batch, SDL_GETEVENT, SDL_EVENT_USER, SDL_EVENT_LAST);
    for (const SDL_Event& event : std::span{events}.first(static_cast<std::size_t>(count))) {
      make(event.type - SDL_EVENT_USER, [&](auto what) { handlers.on(what); });
    }
  });
  SDL_Quit();
  return time;
}

/// Presses a real key at random moments. Gives the median distance of the stamps from them.
class StampTrial {
 public:
  void press_keys() {
    X11Seat seat;
    std::minstd_rand random{2};
    std::this_thread::sleep_for(400ms);
    for (int i = 0; i < 60; ++i) {
      std::this_thread::sleep_for(25ms + random() % 16'667 * 1us);
      pressed_.push_back(ms::Clock::now());
      seat.tap(KEY_A);
    }
    std::this_thread::sleep_for(50ms);
    done = true;
  }
  [[nodiscard]] double median_error() const {
    std::vector<double> errors;
    for (std::size_t i = 0; i < pressed_.size(); ++i)
      errors.push_back(in_ms(stamps.at(i) - pressed_[i]));
    return quantile(errors, 0.5);
  }

  std::vector<ms::TimePoint> stamps;
  std::atomic<bool> done = false;

 private:
  std::vector<ms::TimePoint> pressed_;
};

double our_stamps() {
  struct Stamper final : ms::Application {
    Stamper() : Application({.window = {.size = {640, 480}}}) {}
    void on_event(ms::Event& event) override {
      if (event.get_if<ms::KeyPressed>() != nullptr) trial.stamps.push_back(event.time);
    }
    void on_update(ms::Frame& /*frame*/) override {
      if (trial.done) quit();
    }
    StampTrial trial;
  } app;
  std::jthread{[&] { app.trial.press_keys(); }}.detach();
  app.run();
  return app.trial.median_error();
}

double polled_stamps() {
  static StampTrial* trial = nullptr;
  StampTrial own;
  trial = &own;
  glfwInit();
  GLFWwindow* const window = glfwCreateWindow(640, 480, "", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  glfwSetKeyCallback(window, [](GLFWwindow*, int /*key*/, int /*code*/, int action, int /*mods*/) {
    if (action == GLFW_PRESS) trial->stamps.push_back(ms::Clock::now());
  });
  const std::jthread presser{[&] { own.press_keys(); }};
  for (ms::TimePoint next = ms::Clock::now(); !own.done; next += 16'666'667ns) {
    std::this_thread::sleep_until(next);
    glfwPollEvents();
    glfwSwapBuffers(window);
  }
  glfwTerminate();
  trial = nullptr;
  return own.median_error();
}

}  // namespace

int main(int argc, char** argv) {
  Report report{argc, argv, 5};
  for (const bool stamped : {false, true}) {
    report.compare({stamped ? "two_threads_with_clock_read" : "two_threads", "ns/event"},
                   {{"ours", [=] { return ours(true, stamped); }},
                    {"sdl3", [=] { return sdl3_queue(stamped); }}});
  }
  // EnTT has no stamps, and keeps no order between types.
  report.compare({"one_thread", "ns/event"},
                 {{"ours", [] { return ours(false, false); }}, {"entt", entt_queue}});
  report.compare({"stamp_error_median", "ms"}, {{"ours", our_stamps}, {"glfw", polled_stamps}});
  return report.finish();
}
