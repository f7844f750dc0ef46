#pragma once

#include "mainspring/app/frame.hpp"
#include "mainspring/dispatch/scope.hpp"

namespace mainspring {

/// What an `Application` and its `Layer`s have in common. The hooks run on the frame thread, and
/// never before the application's constructor has ended. An exception from one ends the program
/// in good order. A frame calls them in the order below, the application first and then the layers
/// from the bottom up, unless a hook says otherwise.
class Hooks {
 public:
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  virtual ~Hooks() = default;

  /// Once, before any other hook.
  virtual void on_attach() {}

  /// The application, then the layers from the top down, until one sets `event.handled`.
  virtual void on_event(Event& /*event*/) {}
  /// For set-up that the others' steps and updates rely on.
  virtual void on_frame_start(Frame& /*frame*/) {}
  /// At the step rate, so any number of times in a frame.
  virtual void on_step(Step& /*step*/) {}
  virtual void on_update(Frame& /*frame*/) {}
  /// In the reverse order.
  virtual void on_frame_end(Frame& /*frame*/) {}

  /// Once, if `on_attach` returned. At shutdown, in the reverse order. Queues still take tasks, and
  /// the tasks and coroutines that it gives to a scope run to their end.
  virtual void on_detach() {}

  /// For work that points at this object. Work that the constructor gives it starts once that has
  /// ended, or waits for it. It stops after `on_detach`, and the object is destroyed only when it
  /// is empty. Any thread.
  [[nodiscard]] const Scope& scope() const noexcept { return scope_; }

  /// Starts a coroutine, or a lambda that is one, in `scope()` and on the frame queue. Any thread.
  template <class Coroutine>
  bool spawn(Coroutine coroutine) const {
    return scope_.spawn(frame_queue_, std::move(coroutine));
  }

  /// Served on the frame thread, between frames. Any thread.
  [[nodiscard]] const Queue& frame_queue() const noexcept { return frame_queue_; }

 protected:
  explicit Hooks(const Queue& frame_queue);

 private:
  Queue frame_queue_;
  Scope scope_;
};

}  // namespace mainspring
