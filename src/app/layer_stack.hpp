#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mainspring/app/application.hpp"

namespace mainspring::detail {

class Control;

/// The application and its layers, in the order of their hooks. A push or a removal takes effect
/// in `commit`, between passes, so a hook may do either. For the frame thread.
class LayerStack {
 public:
  /// Asked when a layer has detached. Its result says whether the work that was under way then,
  /// outside the layer's scope, has finished.
  using Fence = std::function<std::function<bool()>()>;

  LayerStack(Application& app, Control& control, Fence fence)
      : app_(app), control_(control), fence_(std::move(fence)) {}

  void push(std::unique_ptr<Layer> layer, bool overlay);
  void remove(Layer& layer) noexcept;

  /// The application has been constructed, so the work in its scope and its layers' may start.
  void start_scopes();
  void attach();
  [[nodiscard]] bool has_changes() const noexcept { return changed_; }
  void commit() {
    if (changed_) apply_changes();
  }

  /// Returns whether an overlay handled it.
  bool dispatch(Event& event);

  /// The layers that are attached now take part in this frame. Later ones wait for the next.
  void begin_frame() noexcept {
    for (const auto& layer : active_) layer->in_frame_ = true;
  }

  template <class Call>
  void upwards(Call call) {
    call(app_);
    for (const auto& layer : active_) {
      if (!layer->removed_ && layer->in_frame_) call(*layer);
    }
    commit();
  }
  template <class Call>
  void downwards(Call call) {
    for (auto at = active_.rbegin(); at != active_.rend(); ++at) {
      if (!(*at)->removed_ && (*at)->in_frame_) call(**at);
    }
    call(app_);
    commit();
  }

  [[nodiscard]] bool has_retired() const noexcept { return !retired_.empty(); }
  /// Destroys the removed layers that nothing points at any more, and that `agree` accepts. They
  /// are numbered from 1, in the order of their removal.
  void reap(const std::function<bool(std::uint64_t number)>& agree);

  [[nodiscard]] const Scope* scope_of_retired(std::uint64_t number) const noexcept;

  /// Detaches everything. An exception from a hook fails the application, and stops no other.
  void detach_all() noexcept;
  /// Visits the scope of the application and of each layer that is not yet destroyed.
  void for_each_scope(const std::function<void(const Scope&)>& visit) const;
  void destroy_all() noexcept;
  [[nodiscard]] bool is_finished() const noexcept { return finished_; }

 private:
  struct Retired {
    std::unique_ptr<Layer> layer;
    std::function<bool()> is_past_fence;
    std::uint64_t number;
  };

  void apply_changes();
  void detach(Hooks& hooks) noexcept;
  void retire(std::unique_ptr<Layer> layer);

  Application& app_;
  Control& control_;
  Fence fence_;
  std::vector<std::unique_ptr<Layer>> active_;  // Bottom first, and the overlays last.
  std::vector<std::unique_ptr<Layer>> pushed_;
  std::vector<Retired> retired_;
  std::uint64_t removals_ = 0;
  bool started_ = false;
  bool app_attached_ = false;
  bool changed_ = false;
  bool detached_ = false;
  bool finished_ = false;
};

}  // namespace mainspring::detail
