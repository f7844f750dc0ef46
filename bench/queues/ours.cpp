#include <mainspring/dispatch.hpp>

#include "queues/workloads.hpp"

namespace {

struct Ours {
  struct Serial : ms::Queue {
    explicit Serial(Ours& /*peer*/) : Queue(serial("bench")) {}
  };

  struct Group : ms::Group {
    explicit Group(Ours& /*peer*/) {}
    void async(auto fn) const { ms::Group::async(queue, fn); }
    const ms::Queue& queue = ms::global_queue();
  };

  struct Pinned {
    explicit Pinned(Ours& /*peer*/) {
      pinned.unpin();
      thread = std::jthread{[this](const std::stop_token& stop) {
        pinned.pin(wakeup);
        const std::stop_callback wake{stop, [this] { wakeup->notify(); }};
        while (!stop.stop_requested()) {
          if (!pinned.serve()) wakeup->wait_until();
        }
        pinned.unpin();
      }};
    }
    void sync(auto fn) const { pinned.queue().sync(fn); }

    std::shared_ptr<ms::Wakeup> wakeup = std::make_shared<ms::Wakeup>();
    ms::PinnedQueue pinned{"pinned", wakeup};
    std::jthread thread;
  };

  static void parallel_for(std::size_t count, auto fn) { ms::parallel_for(count, fn); }
  static void after(ms::Duration delay, auto fn) { ms::global_queue().after(delay, fn); }

  static ms::Task<> hop_between(ms::Queue a, ms::Queue b, int count) {
    for (int i = 0; i < count; i += 2) {
      co_await a;
      co_await b;
    }
  }
  void hop(int count) {
    ms::block_on(ms::global_queue(), hop_between(Serial{*this}, Serial{*this}, count));
  }
};

}  // namespace

Figures run_ours(const std::string& name) { return run_workload<Ours>(name); }
