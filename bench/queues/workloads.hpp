#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <deque>
#include <semaphore>
#include <thread>

#include "support/report.hpp"

// Each workload is written once, against a peer that has:
//   Serial, with async(fn) and sync(fn)    Group, with async(fn) and wait()
//   Pinned, a serial queue on one thread   parallel_for(count, fn)
// and, if it can: after(delay, fn), and hop(count), which moves a coroutine between two queues.

/// For a peer with no `sync` of its own: a post and a wait. The semaphore spins before it sleeps.
template <class Queue, class F>
void post_and_wait(Queue& queue, F fn) {
  thread_local std::binary_semaphore done{0};
  queue.async([&fn, &signal = done] {
    fn();
    signal.release();
  });
  done.acquire();
}

inline constexpr int million = 1'000'000;

template <class Peer, std::size_t capture_bytes = 8>
double serial_async(Peer& peer, int producers) {
  constexpr int tasks = capture_bytes > 1024 ? million / 4 : million;  // A backlog of 1 GB at most.
  typename Peer::Serial queue{peer};
  const auto total = std::make_unique<std::array<std::int64_t, 32>>();
  std::int64_t& sum = (*total)[16];  // On a cache line that no producer touches.
  const auto produce = [&] {
    std::array<std::int64_t*, capture_bytes / 8> capture{};
    capture.fill(&sum);
    for (int i = 0; i < tasks / producers; ++i) queue.async([capture] { ++*capture.back(); });
  };
  const ms::Duration time = time_of([&] {
    {
      std::vector<std::jthread> others;
      for (int i = 1; i < producers; ++i) others.emplace_back(produce);
      produce();
    }
    queue.sync([] {});
  });
  if (sum != tasks) throw std::runtime_error("Tasks were lost.");
  return in_ns(time) / tasks;
}

template <class Peer>
double group_of_a_million(Peer& peer) {
  std::vector<std::uint8_t> marks(million);
  const ms::Duration time = time_of([&] {
    typename Peer::Group group{peer};
    for (std::uint8_t& mark : marks) group.async([&mark] { mark = 1; });
    group.wait();
  });
  if (std::count(marks.begin(), marks.end(), 1) != million)
    throw std::runtime_error("Tasks were lost.");
  return in_ns(time) / million;
}

template <class Peer>
double thousand_serial_queues(Peer& peer) {
  struct alignas(64) Actor {
    explicit Actor(Peer& owner) : queue(owner) {}
    typename Peer::Serial queue;
    alignas(64) int count = 0;
  };
  std::deque<Actor> actors;
  for (int i = 0; i < 1000; ++i) actors.emplace_back(peer);
  std::atomic<int> unfinished = 1000;
  std::binary_semaphore done{0};
  const ms::Duration time = time_of([&] {
    for (int round = 0; round < 1000; ++round) {
      for (Actor& actor : actors) actor.queue.async([&actor] { ++actor.count; });
    }
    for (Actor& actor : actors) {
      actor.queue.async([&] {
        if (actor.count == 1000 && --unfinished == 0) done.release();
      });
    }
    done.acquire();
  });
  for (Actor& actor : actors) actor.queue.sync([] {});
  return in_ns(time) / million;
}

template <class Queue, class Peer>
double sync_back_to_back(Peer& peer) {
  Queue queue{peer};
  int count = 0;
  const ms::TimePoint start = ms::Clock::now();
  while (ms::Clock::now() - start < 100ms) {
    for (int i = 0; i < 1000; ++i) queue.sync([&] { ++count; });
  }
  return in_ns(ms::Clock::now() - start) / count;
}

template <class Peer>
Figures one_post_a_millisecond(Peer& peer) {
  typename Peer::Serial queue{peer};
  std::vector<double> delays;
  delays.reserve(400);
  const Usage usage;
  for (int i = 0; i < 400; ++i) {
    std::this_thread::sleep_for(1ms);
    queue.async(
        [&, posted = ms::Clock::now()] { delays.push_back(in_us(ms::Clock::now() - posted)); });
  }
  queue.sync([] {});
  const double cpu = usage.percent_of_a_core();
  std::this_thread::sleep_for(100ms);
  const Usage idle;
  std::this_thread::sleep_for(300ms);
  return {{"wake_up", quantile(delays, 0.5)},
          {"cpu_at_one_post_a_ms", cpu},
          {"idle_wake_ups", idle.wake_ups()}};
}

template <class Peer>
double parallel_loop(Peer& peer, std::size_t count, ms::Duration pause) {
  std::vector<float> values(count, 2);
  std::vector<double> times;
  for (const ms::TimePoint end = ms::Clock::now() + 200ms; ms::Clock::now() < end;) {
    if (pause > 0ms) std::this_thread::sleep_for(pause);
    times.push_back(in_us(time_of([&] {
      peer.parallel_for(
          count, [data = values.data()](std::size_t i) { data[i] = std::sqrt(data[i] + 1); });
    })));
  }
  return quantile(times, 0.5);
}

template <class Peer>
double timer_lateness(Peer& peer) {
  std::vector<double> lateness;
  std::binary_semaphore done{0};
  for (int i = 0; i < 150; ++i) {
    const ms::TimePoint due = ms::Clock::now() + 2ms;
    peer.after(2ms, [&] {
      lateness.push_back(in_us(ms::Clock::now() - due));
      done.release();
    });
    done.acquire();
  }
  return quantile(lateness, 0.5);
}

/// Runs the workload of that name, after one run of it to warm up. Empty if the peer lacks it.
template <class Peer>
Figures run_workload(const std::string& name) {
  static Peer& peer = *new Peer;  // The process ends with its threads still there.
  if (name == "wake_up") return one_post_a_millisecond(peer);
  std::map<std::string, std::function<double()>> workloads{
      {"serial_async_1_producer", [] { return serial_async(peer, 1); }},
      {"serial_async_4_producers", [] { return serial_async(peer, 4); }},
      {"serial_async_48_byte_capture", [] { return serial_async<Peer, 48>(peer, 1); }},
      {"serial_async_256_byte_capture", [] { return serial_async<Peer, 256>(peer, 1); }},
      {"serial_async_1024_byte_capture", [] { return serial_async<Peer, 1024>(peer, 1); }},
      {"serial_async_4096_byte_capture", [] { return serial_async<Peer, 4096>(peer, 1); }},
      {"group_of_a_million", [] { return group_of_a_million(peer); }},
      {"thousand_serial_queues", [] { return thousand_serial_queues(peer); }},
      {"sync_idle_queue", [] { return sync_back_to_back<typename Peer::Serial>(peer); }},
      {"sync_pinned_thread", [] { return sync_back_to_back<typename Peer::Pinned>(peer); }},
      {"parallel_loop_100k", [] { return parallel_loop(peer, 100'000, 0ms); }},
      {"parallel_loop_100k_once_a_frame", [] { return parallel_loop(peer, 100'000, 4ms); }},
      {"parallel_loop_1k", [] { return parallel_loop(peer, 1000, 0ms); }},
      {"parallel_loop_10m", [] { return parallel_loop(peer, 10'000'000, 0ms); }}};
  if constexpr (requires { peer.after(1ms, [] {}); }) {
    workloads["timer_lateness"] = [] { return timer_lateness(peer); };
  }
  if constexpr (requires { peer.hop(1); }) {
    workloads["coroutine_hop"] = [] { return in_ns(time_of([] { peer.hop(200'000); })) / 200'000; };
  }
  if (!workloads.contains(name)) return {};
  workloads[name]();
  return {{name, workloads[name]()}};
}

Figures run_ours(const std::string& name);
Figures run_libdispatch(const std::string& name);
Figures run_tbb(const std::string& name);
Figures run_taskflow(const std::string& name);
Figures run_asio(const std::string& name);
Figures run_mutex(const std::string& name);
/// Posts to thread 0 while it waits for a window's events.
Figures run_main_queue(const std::string& peer);
