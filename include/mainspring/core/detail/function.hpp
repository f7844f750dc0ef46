#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace mainspring::detail {

/// Borrows a callable for the length of a call.
template <class... Args>
class FunctionRef {
 public:
  template <std::invocable<Args...> F>
  requires(!std::same_as<std::remove_cv_t<F>, FunctionRef>) explicit FunctionRef(F& fn)
      : object_(std::addressof(fn)),
        call_([](void* object, Args... args) { (*static_cast<F*>(object))(args...); }) {}

  void operator()(Args... args) const { call_(object_, args...); }

 private:
  void* object_;
  void (*call_)(void*, Args...);
};

/// An owned callable. Unlike `std::function` it takes move-only captures.
class Callback {
 public:
  virtual ~Callback() = default;
  virtual void operator()() = 0;
};

template <std::invocable F>
[[nodiscard]] std::unique_ptr<Callback> make_callback(F fn) {
  class Holder final : public Callback {
   public:
    explicit Holder(F&& held) : held_(std::move(held)) {}
    void operator()() override { held_(); }

   private:
    F held_;
  };
  return std::make_unique<Holder>(std::move(fn));
}

}  // namespace mainspring::detail
