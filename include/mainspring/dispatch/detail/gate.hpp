#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>

#include "mainspring/dispatch/detail/suspension.hpp"

namespace mainspring::detail {

/// Something that coroutines wait for, such as the next frame. It may open any number of times.
class Gate {
 public:
  class Awaiter : public Suspension {
   public:
    Awaiter(Gate& gate, std::uint64_t openings, const Queue& opener)
        : gate_(gate), openings_(openings), opener_(opener) {}

    template <class Parent>
    bool await_suspend(std::coroutine_handle<Parent> parent) {
      bind(parent);
      return start();
    }
    void await_resume() const { throw_if_cancelled(); }

   private:
    friend Gate;
    struct OnStop {
      void operator()() const noexcept;
      Awaiter* awaiter;
    };

    bool start();

    Gate& gate_;
    std::uint64_t openings_;
    const Queue& opener_;
    std::optional<std::stop_callback<OnStop>> on_stop_;
    // Guarded by the gate's mutex. `link_` is what points at this, or null if it is not waiting.
    Awaiter** link_ = nullptr;
    Awaiter* next_ = nullptr;
  };

  Gate() = default;
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  [[nodiscard]] std::uint64_t openings() const noexcept { return openings_; }
  /// Waits until it has opened more than `openings` times. It is opened by the loop of the thread
  /// that `opener` is pinned to.
  [[nodiscard]] Awaiter after(std::uint64_t openings, const Queue& opener) {
    return {*this, openings, opener};
  }

  /// Sends each waiting coroutine back to its queue, in the order of their arrival.
  void open() noexcept;
  /// For a replay: lets only those through that wait off the frame thread.
  void open_for_workers() noexcept;
  /// Cancels those that wait now or later.
  void shut() noexcept;

 private:
  void unlink(Awaiter& awaiter) noexcept;
  Awaiter* take_first() noexcept;

  std::mutex mutex_;  // Guards the rest.
  std::atomic<std::uint64_t> openings_{0};
  bool shut_ = false;
  Awaiter* first_ = nullptr;
  Awaiter** end_ = &first_;
};

}  // namespace mainspring::detail
