#include <asio/bind_executor.hpp>
#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>
#include <asio/thread_pool.hpp>
#include <asio/use_awaitable.hpp>

#include "queues/counted_group.hpp"
#include "queues/workloads.hpp"

namespace {

struct Asio {
  struct Serial {
    explicit Serial(Asio& peer) : strand(asio::make_strand(peer.pool)) {}
    void async(auto fn) { asio::post(strand, fn); }
    void sync(auto fn) { post_and_wait(*this, fn); }
    asio::strand<asio::thread_pool::executor_type> strand;
  };

  struct Pinned {
    explicit Pinned(Asio& /*peer*/) {}
    void async(auto fn) { asio::post(thread, fn); }
    void sync(auto fn) { post_and_wait(*this, fn); }
    asio::thread_pool thread{1};
  };

  using Group = CountedGroup<Asio>;

  void spawn(auto fn) { asio::post(pool, fn); }
  void parallel_for(std::size_t count, auto fn) { split_among_cores(*this, count, fn); }

  void after(ms::Duration delay, auto fn) {
    const auto timer = std::make_shared<asio::steady_timer>(pool, delay);
    timer->async_wait([timer, fn](const std::error_code& /*error*/) { fn(); });
  }

  static asio::awaitable<void> hop_between(Serial a, Serial b, int count,
                                           std::binary_semaphore& done) {
    for (int i = 0; i < count; i += 2) {
      co_await asio::post(asio::bind_executor(a.strand, asio::deferred));
      co_await asio::post(asio::bind_executor(b.strand, asio::deferred));
    }
    done.release();
  }
  void hop(int count) {
    std::binary_semaphore done{0};
    asio::co_spawn(pool, hop_between(Serial{*this}, Serial{*this}, count, done), asio::detached);
    done.acquire();
  }

  asio::thread_pool pool{std::thread::hardware_concurrency()};
};

}  // namespace

Figures run_asio(const std::string& name) { return run_workload<Asio>(name); }
