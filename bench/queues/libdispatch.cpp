#include <dispatch/dispatch.h>

#include <bit>
#include <coroutine>

#include "queues/workloads.hpp"

namespace {

/// A closure of one pointer travels as the context itself, with no allocation.
template <class F>
std::pair<void*, dispatch_function_t> wrap(F fn) {
  if constexpr (sizeof(F) == sizeof(void*) && std::is_trivially_copyable_v<F>) {
    return {std::bit_cast<void*>(fn), [](void* context) { std::bit_cast<F>(context)(); }};
  } else {
    return {new F{fn}, [](void* context) { (*std::unique_ptr<F>{static_cast<F*>(context)})(); }};
  }
}

dispatch_queue_t global() { return dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0); }

struct Detached {
  struct promise_type {  // NOLINT(readability-identifier-naming): the language's name.
    static Detached get_return_object() { return {}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::terminate(); }
  };
};

struct Libdispatch {
  struct Serial : std::suspend_always {
    explicit Serial(Libdispatch& /*peer*/) {}
    void async(auto fn) const {
      const auto [context, call] = wrap(fn);
      dispatch_async_f(queue, context, call);
    }
    template <class F>
    void sync(F fn) const {
      dispatch_sync_f(queue, &fn, [](void* context) { (*static_cast<F*>(context))(); });
    }
    void await_suspend(std::coroutine_handle<> handle) const { async(handle); }
    dispatch_queue_t queue = dispatch_queue_create("bench", DISPATCH_QUEUE_SERIAL);
  };

  // Its only pinned queue is the main one, which another row measures.
  struct Pinned : Serial {
    using Serial::Serial;
    void sync(auto fn) { post_and_wait(*this, fn); }
  };

  struct Group {
    explicit Group(Libdispatch& /*peer*/) {}
    void async(auto fn) const {
      const auto [context, call] = wrap(fn);
      dispatch_group_async_f(group, queue, context, call);
    }
    void wait() const { dispatch_group_wait(group, DISPATCH_TIME_FOREVER); }
    dispatch_queue_t queue = global();
    dispatch_group_t group = dispatch_group_create();
  };

  // In strides, as its manual advises for small bodies.
  static void parallel_for(std::size_t count, auto fn) {
    constexpr std::size_t strides = 16;
    auto stride = [&](std::size_t index) {
      for (std::size_t i = count * index / strides; i < count * (index + 1) / strides; ++i) fn(i);
    };
    dispatch_apply_f(strides, global(), &stride, [](void* context, std::size_t index) {
      (*static_cast<decltype(stride)*>(context))(index);
    });
  }

  static void after(ms::Duration delay, auto fn) {
    const auto [context, call] = wrap(fn);
    dispatch_after_f(dispatch_time(DISPATCH_TIME_NOW, delay.count()), global(), context, call);
  }

  static Detached hop_between(Serial a, Serial b, int count, std::binary_semaphore& done) {
    for (int i = 0; i < count; i += 2) {
      co_await a;
      co_await b;
    }
    done.release();
  }
  void hop(int count) {
    std::binary_semaphore done{0};
    hop_between(Serial{*this}, Serial{*this}, count, done);
    done.acquire();
  }
};

}  // namespace

Figures run_libdispatch(const std::string& name) { return run_workload<Libdispatch>(name); }
