#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace mainspring::detail {

inline constexpr std::size_t job_alignment = 16;
inline constexpr std::size_t largest_inline_job = 2000;

/// What a queue needs to know about a closure whose type it cannot see.
struct JobType {
  void (*run)(void* closure);  ///< Also destroys it, even if it throws.
  void (*move)(void* from, void* to) noexcept;
  void (*destroy)(void* closure) noexcept;
  std::size_t size;  ///< Rounded up to `job_alignment`.
  const std::type_info* identity;
};

template <class F>
inline constexpr JobType job_type{
    [](void* closure) {
      const std::unique_ptr<F, decltype([](F* fn) { fn->~F(); })> fn{static_cast<F*>(closure)};
      (*fn)();
    },
    [](void* from, void* to) noexcept { ::new (to) F(std::move(*static_cast<F*>(from))); },
    [](void* closure) noexcept { static_cast<F*>(closure)->~F(); },
    (sizeof(F) + job_alignment - 1) / job_alignment* job_alignment, &typeid(F)};

/// A closure that still belongs to the caller. A queue moves from it only if it accepts it.
struct JobRef {
  const JobType* type;
  void* closure;
};

/// Calls `use` with a `JobRef` to `fn`, or to a box around it if a queue cannot hold it inline.
template <class F, class Use>
auto with_job(F& fn, Use use) {
  constexpr bool fits = sizeof(F) <= largest_inline_job;
  if constexpr (fits && alignof(F) <= job_alignment && std::is_nothrow_move_constructible_v<F>) {
    return use(JobRef{&job_type<F>, std::addressof(fn)});
  } else {
    auto boxed = [box = std::make_unique<F>(std::move(fn))] { (*box)(); };
    return with_job(boxed, use);
  }
}

/// How a job enters its queue.
enum class Entry : std::uint8_t {
  plain,
  barrier,  ///< It runs alone, even on a concurrent queue.
  cleanup,  ///< A queue that is shutting down still takes it.
  parting,  ///< Part of what `on_detach` began. A pinned queue takes it like `cleanup`.
  hop,      ///< The job that posts it ends at once, so the same worker may run it next.
};

}  // namespace mainspring::detail
