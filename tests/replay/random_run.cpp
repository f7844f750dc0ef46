#include "replay/random_run.hpp"

#include <random>
#include <thread>

namespace ms = mainspring;
using namespace std::chrono_literals;

namespace {

/// Each piece of work makes its choices from a seed that its parent gave it.
using Dice = std::minstd_rand;

Dice split(Dice& dice) { return Dice{dice() * 7 + 1}; }

unsigned truly_random() { return std::random_device{}(); }

void take_a_while() {
  if (const unsigned roll = truly_random() % 64; roll > 24) {
    std::this_thread::sleep_for(roll == 63 ? 4ms : roll * 5us);
  }
}

struct Result {
  Dice dice;
};

struct Reading {
  unsigned value = 0;
  static constexpr std::string_view recorded_as = "random_reading";
  static void fields(auto& self, auto&& visit) { visit("value", self.value); }
};

class Part final : public ms::Layer {
 public:
  explicit Part(std::string& diary) : diary_(diary) {}
  Part(const Part&) = delete;
  ~Part() override { diary_ += "layer ends\n"; }

 private:
  void on_attach() override { diary_ += "attach\n"; }
  void on_detach() override { diary_ += "detach\n"; }
  void on_update(ms::Frame& /*frame*/) override { diary_ += "layer\n"; }

  std::string& diary_;
};

class Program final : public ms::Application {
 public:
  Program(std::uint64_t seed, ms::Options options, std::optional<Plant> plant)
      : Application(std::move(options)), dice_(static_cast<unsigned>(seed) + 1), plant_(plant) {
    dice_.discard(3);
    act("constructor", split(dice_));
  }

  std::string result;

 private:
  void on_event(ms::Event& event) override {
    diary_ += fmt::format("{} {} {}\n", event.time.time_since_epoch().count(), event.window, event);
    if (const auto* const done = event.get_if<Result>()) act("result", done->dice);
    if (const auto* const read = event.get_if<Reading>()) act("reading", Dice{read->value});
  }
  void on_step(ms::Step& step) override {
    diary_ += fmt::format("step {} {}\n", step.index(), step.input().presses(ms::Key::a));
  }
  void on_update(ms::Frame& frame) override {
    diary_ += fmt::format("frame {} {} {}\n", frame.time().count(), frame.interpolation(),
                          ms::worker_count());
    budget_ = 12;
    act("update", split(dice_));
    act("update", split(dice_));
    const bool planted = plant_ && plant_->frame == frame.index() && plant_->value;
    if (planted) show(plant_->effect);
    frame.checksum([&] { return std::hash<std::string>{}(diary_); });
  }
  void on_detach() override {
    result = diary_;
    budget_ = 0;
  }

  void show(Plant::Effect effect) {
    using Effect = Plant::Effect;
    if (effect == Effect::checksum) diary_ += "planted\n";
    if (effect == Effect::task) ms::global_queue().async([] {});
    if (effect == Effect::timer) scope().after(frame_queue(), 1h, [] {});
    if (effect == Effect::event) post_event(0);
    if (effect == Effect::value) std::ignore = ms::recorded("planted", truly_random);
    if (effect == Effect::quit) quit(7);
  }

  const ms::Queue& any_queue(Dice& dice) const {
    const std::array queues{&ms::global_queue(),
                            &ms::global_queue(ms::Priority::background),
                            &ms::global_queue(ms::Priority::blocking),
                            &serial_,
                            &main_queue(),
                            static_cast<const ms::Queue*>(&gl_queue()),
                            static_cast<const ms::Queue*>(&loading_queue())};
    return *queues.at(dice() % queues.size());
  }

  /// On the frame thread. What it does depends on the order of all that came before.
  void act(const char* cause, Dice dice) {
    diary_ += fmt::format("{} {}\n", cause, dice());
    dice.seed(dice() + dice_());
    if (budget_ == 0) return;
    --budget_;
    const ms::Scope& owner = parts_.empty() || dice() % 2 == 0 ? scope() : parts_.back()->scope();
    const auto back = [this, next = split(dice)] { act("task", next); };
    const auto away = [this, &owner, next = split(dice)] { work(owner, next); };
    const ms::Duration delay = dice() % 4000 * 1us;
    switch (dice() % 20) {
      case 0:
      case 1:
      case 2:
        return void(owner.async(any_queue(dice), away));
      case 3:
        return void(owner.async(frame_queue(), back));
      case 4:
        return timers_.push_back(owner.after(frame_queue(), delay, back));
      case 5:
        return timers_.push_back(owner.every(frame_queue(), delay + 500us, back));
      case 6:
        return timers_.push_back(owner.after(any_queue(dice), delay, away));
      case 7:
        return timers_.push_back(owner.every(any_queue(dice), delay + 2ms, away));
      case 8:
      case 9:
        if (timers_.empty()) return;
        diary_ += timers_.back().cancel() ? "cancelled\n" : "too late\n";
        return timers_.pop_back();
      case 10:
      case 11:
        return void(owner.spawn(frame_queue(), visit(split(dice))));
      case 12:
        return change_layers(dice);
      case 13:
        return change_windows();
      case 14:
        return fork_and_join(dice);
      case 15:
        return ms::parallel_for(3, [&](std::size_t index) {
          take_a_while();
          post_event(Result{Dice{static_cast<unsigned>(index) + 1}});
        });
      case 16:
        return act("value", Dice{ms::recorded("seed", truly_random)});
      case 17:
        window().inject(ms::KeyPressed{ms::Key::a});
        return window().inject(ms::KeyReleased{ms::Key::a});
      case 18:
        return take_a_while();  // A hitch.
      default:
        return post_event(Result{split(dice)});
    }
  }

  /// Off the frame thread.
  void work(const ms::Scope& owner, Dice dice) {
    take_a_while();
    switch (dice() % 7) {
      case 0:
        owner.async(any_queue(dice), [this, &owner, next = split(dice)] { work(owner, next); });
        [[fallthrough]];
      case 1:
        return void(
            owner.async(frame_queue(), [this, next = split(dice)] { act("answer", next); }));
      case 2:
        return post_event(Result{split(dice)});
      case 3:
        return post_event(Result{Dice{ms::recorded("file", truly_random)}});
      case 4:
        return post_event(Reading{truly_random()});
      case 5:
        return set_time_scale(static_cast<double>(dice() % 3));
      default:
        // A sync that is held back would hold up the rest of a serial queue.
        if (gl_queue().is_current() || main_queue().is_current() || serial_.is_current()) return;
        return frame_queue().sync([&] { act("sync", split(dice)); });
    }
  }

  void fork_and_join(Dice& dice) {
    const ms::Group group;
    group.async(ms::global_queue(), take_a_while);
    group.async(ms::global_queue(ms::Priority::blocking), take_a_while);
    if (dice() % 2 == 0) {
      return group.notify(frame_queue(), [this, next = split(dice)] { act("joined", next); });
    }
    diary_ += group.wait_for(150us) ? "in time\n" : "timed out\n";
    group.wait();
  }

  void change_layers(Dice& dice) {
    if (parts_.empty() || dice() % 2 == 0) return parts_.push_back(&push_layer<Part>(diary_));
    remove_layer(*parts_.back());
    parts_.pop_back();
  }

  void change_windows() {
    if (second_) return close_window(*std::exchange(second_, nullptr));
    second_ = open_window(options().window);
  }

  ms::Task<unsigned> wander(Dice dice, int depth) {
    for (auto moves = dice() % 4; moves > 0; --moves) {
      const auto move = dice() % 6;
      if (move < 2) co_await any_queue(dice);
      if (move == 2) co_await ms::delay(dice() % 2000 * 1us);
      if (move == 3) co_await next_frame();
      if (move == 4 && depth < 2) {
        co_await ms::when_all(wander(split(dice), depth + 1), wander(split(dice), depth + 1));
      }
      if (move == 5) {
        co_await frame_queue();
        act("stop on the way", split(dice));
      }
      take_a_while();
    }
    co_return static_cast<unsigned>(dice());
  }

  ms::Task<> visit(Dice dice) {
    const unsigned found = co_await wander(dice, 0);
    act("coroutine", Dice{found});
  }

  std::string diary_;
  Dice dice_;
  std::optional<Plant> plant_;
  int budget_ = 4;
  const ms::Queue serial_ = ms::Queue::serial("serial");
  std::vector<ms::Timer> timers_;
  std::vector<Part*> parts_;
  std::shared_ptr<ms::Window> second_;
};

}  // namespace

std::string run_random_program(std::uint64_t seed, ms::Options options,
                               std::optional<Plant> plant) {
  Program program{seed, std::move(options), plant};
  const int code = program.run();
  return fmt::format("{}exit {}\n", program.result, code);
}
