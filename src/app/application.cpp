#include "mainspring/app/application.hpp"

#include <fmt/format.h>

#include "app/runtime.hpp"
#include "core/threads.hpp"

namespace mainspring {

detail::Runtime& detail::runtime_of(const Application& app) noexcept { return *app.runtime_; }

std::function<void()> detail::frame_requester(const Application& app) {
  return [control = runtime_of(app).control] { control->request_frame(); };
}

Application::Application(Options options)
    : Application(std::make_unique<detail::Runtime>(*this, std::move(options))) {}

Application::Application(std::unique_ptr<detail::Runtime> runtime)
    : Hooks(runtime->frame_queue.queue()), runtime_(std::move(runtime)) {}

Application::~Application() { runtime_->abandon(); }

int Application::run() { return runtime_->run(); }

void Application::quit(int exit_code) const noexcept {
  if (detail::Ledger* const ledger = runtime_->ledger.get();
      ledger != nullptr && !ledger->quit(exit_code))
    return;
  // The loop may end, and this object with it, before the call is over.
  std::shared_ptr { runtime_->control } -> quit(exit_code);
}

const Options& Application::options() const noexcept { return runtime_->options; }

FrameStatistics Application::statistics() const {
  FrameStatistics statistics = runtime_->loop.statistics();
  statistics.main_backlog = runtime_->platform->queues().main.backlog();
  statistics.frame_backlog = runtime_->frame_queue.backlog();
  statistics.gl_backlog = runtime_->gl.tasks().backlog() + runtime_->gl.loading_tasks().backlog();
  return statistics;
}

Timing Application::timing() const { return runtime_->time.read(); }

void Application::set_frame_rate(std::optional<double> frames_a_second) const {
  runtime_->time.set(&Timing::frame_rate, frames_a_second);
}

void Application::set_on_demand(bool on_demand) const {
  runtime_->time.set(&Timing::on_demand, on_demand);
}

void Application::set_step_rate(double steps_a_second) const {
  runtime_->time.set(&Timing::step_rate, steps_a_second);
}

void Application::set_paused(bool paused) const { runtime_->time.set(&Timing::paused, paused); }

void Application::set_time_scale(double scale) const {
  runtime_->time.set(&Timing::time_scale, scale);
}

const Input& Application::raw_input() const { return raw_input(window()); }

const Input& Application::raw_input(const Window& window) const {
  if (!frame_queue().is_current()) {
    detail::throw_wrong_thread("raw_input()", "the frame thread", "Copy what you need in a hook.");
  }
  return runtime_->windows.of(window).raw_input;
}

const Queue& Application::main_queue() const noexcept { return runtime_->platform->main_queue(); }

const Queue& Application::dialog_queue() const noexcept {
  return runtime_->platform->dialog_queue();
}

const GlQueue& Application::gl_queue() const noexcept { return runtime_->gl.queue(); }

const GlQueue& Application::loading_queue() const noexcept { return runtime_->gl.loading_queue(); }

void Application::request_frame() const noexcept { runtime_->control->request_frame(); }

detail::Gate::Awaiter Application::next_frame() const {
  detail::Gate& gate = runtime_->ledger.frame_gate();
  const std::uint64_t frames = gate.openings();
  request_frame();
  return gate.after(frames, frame_queue());
}

void Application::post(Event event) const { runtime_->ledger.post(std::move(event)); }

void Application::require_layer_thread(const char* call) const {
  if (!frame_queue().is_current()) {
    detail::throw_wrong_thread(call, "the frame thread", "Post it with frame_queue().async().");
  }
  if (runtime_->layers.is_finished()) {
    throw UsageError(fmt::format("{} came too late: the layers have been destroyed.", call));
  }
}

void Application::adopt(std::unique_ptr<Layer> layer, bool overlay) {
  runtime_->layers.push(std::move(layer), overlay);
  request_frame();
}

void Application::remove_layer(Layer& layer) {
  require_layer_thread("remove_layer()");
  if (&layer.app() != this)
    throw UsageError("remove_layer() was given another application's layer.");
  runtime_->layers.remove(layer);
  request_frame();
}

Window& Application::window() const noexcept { return *runtime_->windows.main_window(); }

std::shared_ptr<Window> Application::open_window(const WindowOptions& options) {
  return runtime_->open_window(options);
}

void Application::close_window(const Window& window) const {
  frame_queue().async([runtime = runtime_.get(), closing = window.shared_from_this()] {
    runtime->loop.close(*closing);
  });
}

std::vector<Monitor> Application::monitors() const { return runtime_->platform->monitors(); }

std::vector<const char*> Application::vulkan_extensions() const {
  return runtime_->platform->vulkan_extensions();
}

void Application::set_clipboard(std::string text) const {
  runtime_->platform->set_clipboard(std::move(text));
}

void Application::read_clipboard(std::function<void(const ClipboardText&)> answer) const {
  const int request = runtime_->clipboard.add(std::move(answer));
  // The answer travels as an event, so that a recording holds it.
  runtime_->platform->read_clipboard(
      [control = runtime_->control, request](const ClipboardText& read) {
        control->post(Event{
            ClipboardRead{request, read.error.has_value(), read.error ? *read.error : read.text}});
      },
      scope().stop_token());
}

Task<std::string> Application::read_clipboard() const {
  struct Pending {
    detail::Gate answered;
    ClipboardText read;
  };
  const auto pending = std::make_shared<Pending>();
  // An answer that is dropped unanswered cancels the wait.
  const auto shut = [pending](Pending* dropped) { dropped->answered.shut(); };
  read_clipboard(
      [asker = std::shared_ptr<Pending>{pending.get(), shut}](const ClipboardText& read) {
        asker->read = read;
        asker->answered.open();
      });
  co_await pending->answered.after(0, frame_queue());
  if (pending->read.error) throw PlatformError(*pending->read.error);
  co_return std::move(pending->read.text);
}

}  // namespace mainspring
