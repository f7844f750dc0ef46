#pragma once

#include <concepts>
#include <cstddef>

#include "mainspring/core/detail/function.hpp"

namespace mainspring {

namespace detail {
void run_parallel(std::size_t count, FunctionRef<std::size_t, std::size_t> run_range);
}

/// Calls `fn(i)` for each `i` below `count`, on the caller and on the high-priority workers, and
/// returns when all are done. Inside a background task it uses the background workers. Loops may
/// nest. After an exception the ranges not yet begun are skipped, and the first one is rethrown.
template <std::invocable<std::size_t> F>
void parallel_for(std::size_t count, const F& fn) {
  auto run_range = [&fn](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) fn(i);
  };
  detail::run_parallel(count, detail::FunctionRef<std::size_t, std::size_t>{run_range});
}

}  // namespace mainspring
