#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>

#include "mainspring/app/layer.hpp"
#include "mainspring/app/options.hpp"
#include "mainspring/dispatch/detail/gate.hpp"
#include "mainspring/events/detail/stored_event.hpp"
#include "mainspring/timing/statistics.hpp"

namespace mainspring {

namespace detail {
class Runtime;
[[nodiscard]] Runtime& runtime_of(const Application& app) noexcept;
/// `request_frame`, in a form that outlives the application.
[[nodiscard]] std::function<void()> frame_requester(const Application& app);
}  // namespace detail

/// A program: its windows, its loop and its layers. Derive from it and override the hooks.
///
/// The thread that constructs it is its thread 0, and must also run and destroy it. The window
/// exists and its context is current in the constructor and the destructor, so plain members may
/// hold GL objects. Calls are safe from any thread unless they say otherwise.
class Application : public Hooks {
 public:
  /// Throws `UsageError` for a bad option, and `PlatformError` if the system refuses.
  explicit Application(Options options = {});
  ~Application() override;

  /// Runs until `quit`, shuts down, destroys the layers, and returns the exit code. It rethrows
  /// the first exception that escaped a hook or a task. Thread 0, once.
  int run();
  /// Ends the loop after the frame in progress. The first code counts.
  void quit(int exit_code = 0) const noexcept;

  /// As they were at the start, after any `Launch`.
  [[nodiscard]] const Options& options() const noexcept;
  [[nodiscard]] FrameStatistics statistics() const;

  // The control of time. On the frame thread a change applies at once. From another it is posted to
  // the frame queue. A value that is out of range throws `UsageError`.

  [[nodiscard]] Timing timing() const;
  void set_frame_rate(std::optional<double> frames_a_second) const;
  void set_on_demand(bool on_demand) const;
  void set_step_rate(double steps_a_second) const;
  /// While paused, frames go on and steps do not. What is pressed meanwhile reaches no step.
  void set_paused(bool paused) const;
  /// Simulated seconds for each real one, from 0 to 1000. Steps keep their delta, and come more or
  /// less often. 0 is like a pause.
  void set_time_scale(double scale) const;

  /// `Frame::raw_input`, for `on_event`. There it includes the current event, and no later one. The
  /// frame thread.
  [[nodiscard]] const Input& raw_input() const;
  [[nodiscard]] const Input& raw_input(const Window& window) const;

  /// Served on thread 0.
  [[nodiscard]] const Queue& main_queue() const noexcept;
  /// For a native dialog, which blocks. On X11 and Wayland it has a thread of its own, and
  /// elsewhere it is served on thread 0. Frames go on, unless `single` has them on that thread.
  [[nodiscard]] const Queue& dialog_queue() const noexcept;
  [[nodiscard]] const GlQueue& gl_queue() const noexcept;
  /// For uploads and shader builds. Its tasks run in order, with the main window's context, in the
  /// gaps between frames. They keep no order with draws or with the GL queue.
  [[nodiscard]] const GlQueue& loading_queue() const noexcept;

  /// Makes sure of one more frame. It matters only when drawing on demand.
  void request_frame() const noexcept;
  /// `co_await next_frame()` requests a frame, and goes on as it starts, before its hooks.
  [[nodiscard]] detail::Gate::Awaiter next_frame() const;

  /// Sends an event, of the program's own type or a built-in one, through the next frame's hooks.
  /// A recording holds the data of a type that has `recorded_as` and `fields`.
  template <class T>
  void post_event(T what) const {
    if constexpr (requires { T::recorded_as; }) {
      static_assert(detail::IsStored<T>, "A type with recorded_as also needs a fields() function.");
      static_cast<void>(detail::is_known_to_replays<T>);
    }
    post(Event{std::move(what)});
  }

  /// Constructs a layer, to stand above the layers so far and below every overlay. It is attached
  /// once the current event or pass of hooks is over, and never joins a frame that is past its
  /// events. The frame thread, or the constructor.
  template <std::derived_from<Layer> L, class... Args>
  L& push_layer(Args&&... args) {
    return push<L>(false, std::forward<Args>(args)...);
  }
  /// The same, on top of all. Input that an overlay handles is left out of `Frame::input()`.
  template <std::derived_from<Layer> L, class... Args>
  L& push_overlay(Args&&... args) {
    return push<L>(true, std::forward<Args>(args)...);
  }
  /// The layer gets no more hooks but `on_detach`, and is destroyed once its scope is empty and its
  /// draws are done. It may remove itself. The frame thread, or the constructor.
  void remove_layer(Layer& layer);

  /// The main window. Closing it ends the program.
  [[nodiscard]] Window& window() const noexcept;
  /// Opens another, which shares GL objects with the rest. From the constructor it is ready on
  /// return. Later, `WindowOpened` says when, and a failure ends the program like that of a task.
  std::shared_ptr<Window> open_window(const WindowOptions& options);
  /// Closes it between two frames, with no `WindowClose` event. Closing it twice does no harm.
  void close_window(const Window& window) const;

  /// The primary one is first.
  [[nodiscard]] std::vector<Monitor> monitors() const;
  /// What a Vulkan instance must enable. Throws `PlatformError` if there is no Vulkan here.
  [[nodiscard]] std::vector<const char*> vulkan_extensions() const;

  /// Throws `UsageError` unless `text` is UTF-8 with no NUL.
  void set_clipboard(std::string text) const;
  /// Calls `answer` among a later frame's events, unless the program quits first.
  void read_clipboard(std::function<void(const ClipboardText&)> answer) const;
  /// The same, to be awaited. It throws `PlatformError` if the read fails.
  [[nodiscard]] Task<std::string> read_clipboard() const;

 private:
  friend detail::Runtime& detail::runtime_of(const Application& app) noexcept;
  explicit Application(std::unique_ptr<detail::Runtime> runtime);

  template <class L, class... Args>
  L& push(bool overlay, Args&&... args) {
    require_layer_thread(overlay ? "push_overlay()" : "push_layer()");
    const detail::LayerHost host{*this};
    auto layer = std::make_unique<L>(std::forward<Args>(args)...);
    L& pushed = *layer;
    adopt(std::move(layer), overlay);
    return pushed;
  }
  void require_layer_thread(const char* call) const;
  void adopt(std::unique_ptr<Layer> layer, bool overlay);
  void post(Event event) const;

  std::unique_ptr<detail::Runtime> runtime_;
};

}  // namespace mainspring
