#pragma once

#include "mainspring/app/hooks.hpp"

namespace mainspring {

class Application;

namespace detail {
class LayerStack;

/// Tells the layer that this thread constructs next which application it is for.
class LayerHost {
 public:
  explicit LayerHost(Application& app) noexcept;
  LayerHost(const LayerHost&) = delete;
  LayerHost& operator=(const LayerHost&) = delete;
  ~LayerHost();

  static Application& current();

 private:
  Application* outer_;
  const void* parting_;
};
}  // namespace detail

/// A part of a program with hooks of its own. `Application::push_layer` and `push_overlay` make
/// one, and the application owns it. Made in any other way, it throws `UsageError`.
class Layer : public Hooks {
 public:
  /// Valid from the constructor on.
  [[nodiscard]] Application& app() const noexcept { return app_; }

 protected:
  Layer();

 private:
  friend detail::LayerStack;

  Application& app_;
  bool overlay_ = false;
  bool attached_ = false;
  bool in_frame_ = false;
  bool removed_ = false;
};

}  // namespace mainspring
