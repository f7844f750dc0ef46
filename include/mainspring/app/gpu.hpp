#pragma once

#include <concepts>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "mainspring/dispatch/task.hpp"
#include "mainspring/platform/window.hpp"

namespace mainspring {

class Gpu;
class GlQueue;

namespace detail {
class GlRole;

/// The room for one object of the GL queue. Only that queue touches it.
class GpuSlot {
 public:
  virtual ~GpuSlot() = default;
  virtual void reset() noexcept = 0;

  Gpu* owner = nullptr;  ///< While it holds an object.
  std::list<std::shared_ptr<GpuSlot>>::iterator place;
};

/// What the copies of a `GpuOwned` share. Its end posts the deletion.
struct GpuLease {
  ~GpuLease();
  Queue queue;
  std::shared_ptr<GpuSlot> slot;
};

[[noreturn]] void throw_no_gpu_object();
[[nodiscard]] Gpu& main_gpu(GlRole& gl);
/// The two queues share a thread, so neither can wait for the other.
void refuse_nested_sync(GlRole& gl, const Queue& onto);

/// Calls `fn` with the `Gpu&` if it takes one.
template <class F>
decltype(auto) call_with(Gpu& gpu, F& fn) {
  if constexpr (std::invocable<F&, Gpu&>) {
    return fn(gpu);
  } else {
    return fn();
  }
}
}  // namespace detail

/// A callable that takes nothing, or a `Gpu&`.
template <class F>
concept GlCallable = std::invocable<F&> || std::invocable<F&, Gpu&>;

/// A shared handle to an object that lives on the GL queue, such as a texture. It can be copied
/// and dropped on any thread, but opens only with a `Gpu&`. The object is destroyed with the
/// context that made it current: after the last handle, or when that context's window closes.
template <class T>
class GpuOwned {
 public:
  GpuOwned() = default;
  explicit operator bool() const noexcept { return lease_ != nullptr; }

  /// Throws `UsageError` if the handle is empty, or the object is gone.
  [[nodiscard]] T& get(Gpu& /*proof*/) const {
    if (!lease_ || !slot().object) detail::throw_no_gpu_object();
    return *slot().object;
  }

 private:
  friend Gpu;
  friend GlQueue;

  struct Slot final : detail::GpuSlot {
    void reset() noexcept override { object.reset(); }
    std::optional<T> object;
  };

  explicit GpuOwned(const Queue& queue)
      : lease_(new detail::GpuLease{queue, std::make_shared<Slot>()}) {}
  [[nodiscard]] Slot& slot() const noexcept { return static_cast<Slot&>(*lease_->slot); }

  std::shared_ptr<detail::GpuLease> lease_;
};

/// Proof that the caller is on the GL queue with one window's context current. It is valid until
/// the draw or task that was handed it returns.
class Gpu {
 public:
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  [[nodiscard]] Window& window() const noexcept { return *window_; }
  /// As of the frame that is being drawn. In `split` the window's own may be newer.
  [[nodiscard]] PixelSize framebuffer_size() const noexcept { return framebuffer_; }

  /// How far the pointer has moved in this window since the frame took its events. Add it to what
  /// the frame knew, for this picture only: the next frame gets the same motion as input. The first
  /// call fixes it for the rest of the frame. Throws `UsageError` outside a draw.
  [[nodiscard]] Point late_pointer();

  /// Constructs a `T` now, on this context.
  template <class T, class... Args>
  [[nodiscard]] GpuOwned<T> make(Args&&... args) {
    GpuOwned<T> handle{queue_};
    fill(handle, std::forward<Args>(args)...);
    return handle;
  }

  /// What has been drawn to the window since the last swap. It waits for the GPU.
  [[nodiscard]] Picture read_pixels();

 private:
  friend detail::GlRole;
  friend detail::GpuLease;
  friend GlQueue;

  Gpu(detail::GlRole& gl, const Queue& queue, std::shared_ptr<Window> window,
      PixelSize framebuffer);

  template <class T, class... Args>
  void fill(const GpuOwned<T>& handle, Args&&... args) {
    handle.slot().object.emplace(std::forward<Args>(args)...);
    adopt(handle.lease_->slot);
  }
  void adopt(const std::shared_ptr<detail::GpuSlot>& slot);
  void destroy(detail::GpuSlot& slot) noexcept;

  void begin_frame(PixelSize framebuffer);

  detail::GlRole& gl_;
  Queue queue_;
  std::shared_ptr<Window> window_;
  PixelSize framebuffer_;
  bool drawn_ = false;
  std::optional<Point> late_pointer_;
  std::list<std::shared_ptr<detail::GpuSlot>> objects_;
};

/// A serial queue on the thread that owns the GL contexts: the GL queue, which is one ordered
/// stream with the draws, or the loading queue. Its tasks run with the main window's context
/// current, are never replaced, and may take a `Gpu&`.
class GlQueue : public Queue {
 public:
  /// Makes a plain task of `fn`, for this queue alone. Its own calls, and those of a `Scope` or a
  /// `Group`, do so by themselves.
  template <GlCallable F>
  [[nodiscard]] auto bind(F fn) const {
    return [gl = gl_, fn = std::move(fn)]() mutable -> decltype(auto) {
      return detail::call_with(detail::main_gpu(*gl), fn);
    };
  }

  template <GlCallable F>
  bool async(F fn) const {
    return Queue::async(bind(std::move(fn)));
  }
  template <GlCallable F>
  decltype(auto) sync(F fn) const {
    if (is_current()) detail::refuse_nested_sync(*gl_, *this);
    return Queue::sync(bind(std::move(fn)));
  }
  template <GlCallable F>
  Timer after(Duration delay, F fn) const {
    return Queue::after(delay, bind(std::move(fn)));
  }
  template <GlCallable F>
  Timer every(Duration interval, F fn) const {
    return Queue::every(interval, bind(std::move(fn)));
  }

  /// Returns a handle at once, and constructs the `T` in its turn, from copies of `args`. So any
  /// later task finds it there, and so does a later draw if this is the GL queue.
  template <class T, class... Args>
  [[nodiscard]] GpuOwned<T> make(Args... args) const {
    GpuOwned<T> handle{*this};
    async([handle, ... held = std::move(args)](Gpu& gpu) mutable {
      gpu.fill(handle, std::move(held)...);
    });
    return handle;
  }

  /// `Gpu& gpu = co_await gl_queue();` It is valid until the coroutine's next `co_await`.
  auto operator co_await() const { return Hop{*this}; }

 private:
  friend detail::GlRole;
  GlQueue(const Queue& queue, detail::GlRole& gl) : Queue(queue), gl_(&gl) {}

  class Hop : public detail::HopAwaiter {
   public:
    explicit Hop(const GlQueue& queue) : HopAwaiter(queue), gl_(queue.gl_) {}
    Gpu& await_resume() const {
      throw_if_cancelled();
      return detail::main_gpu(*gl_);
    }

   private:
    detail::GlRole* gl_;
  };

  detail::GlRole* gl_;  // It outlives every task that the queue runs.
};

}  // namespace mainspring
