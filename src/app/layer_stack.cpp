#include "app/layer_stack.hpp"

#include <algorithm>
#include <utility>

#include "app/control.hpp"
#include "dispatch/scope_state.hpp"

namespace mainspring {
namespace {

constinit thread_local Application* host = nullptr;

}  // namespace

Hooks::Hooks(const Queue& frame_queue) : frame_queue_(frame_queue) {
  detail::ScopeState::of(scope_).hold.begin();
}

Layer::Layer() : Hooks(detail::LayerHost::current().frame_queue()), app_(*host) {}

namespace detail {

// A layer that another's on_detach pushes has a life of its own, and its work is no parting work.
LayerHost::LayerHost(Application& app) noexcept
    : outer_(std::exchange(host, &app)), parting_(Parting::exchange(nullptr)) {}

LayerHost::~LayerHost() {
  host = outer_;
  Parting::exchange(parting_);
}

Application& LayerHost::current() {
  if (host == nullptr) {
    throw UsageError(
        "A Layer was constructed directly. Let the application do it: push_layer<MyLayer>(args).");
  }
  return *host;
}

void LayerStack::push(std::unique_ptr<Layer> layer, bool overlay) {
  layer->overlay_ = overlay;
  if (detached_) layer->scope().stop();
  // Before that, the application's own constructor may still throw.
  if (started_) ScopeState::of(layer->scope()).hold.lift();
  pushed_.push_back(std::move(layer));
  changed_ = true;
}

void LayerStack::remove(Layer& layer) noexcept {
  layer.removed_ = true;
  changed_ = true;
}

void LayerStack::start_scopes() {
  started_ = true;
  for_each_scope([](const Scope& scope) { ScopeState::of(scope).hold.lift(); });
}

void LayerStack::attach() {
  app_.on_attach();
  app_attached_ = true;
  commit();
}

void LayerStack::apply_changes() {
  // The hooks that this calls may push and remove in turn.
  while (std::exchange(changed_, false)) {
    for (auto at = active_.rbegin(); at != active_.rend(); ++at) {
      if ((*at)->removed_) retire(std::move(*at));
    }
    std::erase(active_, nullptr);

    std::size_t taken = 0;
    const auto forget_taken = [&](void* /*unused*/) { std::erase(pushed_, nullptr); };
    const std::unique_ptr<void, decltype(forget_taken)> also_on_a_throw{this, forget_taken};
    while (taken < pushed_.size()) {
      std::unique_ptr<Layer> owned = std::move(pushed_[taken++]);
      Layer& layer = *owned;
      if (layer.removed_) {
        retire(std::move(owned));
        continue;
      }
      const auto below = [&](const auto& other) { return layer.overlay_ || !other->overlay_; };
      active_.insert(std::partition_point(active_.begin(), active_.end(), below), std::move(owned));
      layer.on_attach();
      layer.attached_ = true;
    }
  }
}

void LayerStack::detach(Hooks& hooks) noexcept {
  try {
    const Parting parting;
    hooks.on_detach();
  } catch (...) {
    control_.fail(std::current_exception());
  }
}

void LayerStack::retire(std::unique_ptr<Layer> layer) {
  if (layer->attached_) detach(*layer);
  ScopeState::of(layer->scope()).stop(ScopeState::Stage::stopped);
  tracker_of(layer->scope()).when_empty(make_callback([wakeup = control_.wakeups.frame] {
    wakeup->notify();
  }));
  retired_.push_back({std::move(layer), fence_(), ++removals_});
}

bool LayerStack::dispatch(Event& event) {
  app_.on_event(event);
  bool captured = false;
  for (auto at = active_.rbegin(); at != active_.rend() && !event.handled; ++at) {
    if ((*at)->removed_) continue;
    (*at)->on_event(event);
    captured = event.handled && (*at)->overlay_;
  }
  commit();
  return captured;
}

void LayerStack::reap(const std::function<bool(std::uint64_t)>& agree) {
  for (Retired& entry : retired_) {
    if (entry.layer->scope().empty() && entry.is_past_fence() && agree(entry.number))
      entry.layer.reset();
  }
  std::erase_if(retired_, [](const Retired& entry) { return !entry.layer; });
}

const Scope* LayerStack::scope_of_retired(std::uint64_t number) const noexcept {
  for (const Retired& entry : retired_) {
    if (entry.number == number) return &entry.layer->scope();
  }
  return nullptr;
}

void LayerStack::detach_all() noexcept {
  for (auto at = active_.rbegin(); at != active_.rend(); ++at) {
    if (std::exchange((*at)->attached_, false)) detach(**at);
  }
  if (std::exchange(app_attached_, false)) detach(app_);
  detached_ = true;
}

void LayerStack::for_each_scope(const std::function<void(const Scope&)>& visit) const {
  visit(app_.scope());
  for (const auto& layer : active_) visit(layer->scope());
  for (const auto& layer : pushed_) visit(layer->scope());
  for (const Retired& entry : retired_) visit(entry.layer->scope());
}

void LayerStack::destroy_all() noexcept {
  retired_.clear();
  // A destructor may still push or remove a layer.
  while (!pushed_.empty() || !active_.empty()) {
    auto& from = pushed_.empty() ? active_ : pushed_;
    const std::unique_ptr<Layer> layer = std::move(from.back());
    from.pop_back();
  }
  finished_ = true;
}

}  // namespace detail
}  // namespace mainspring
