#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "mainspring/app/application.hpp"

namespace mainspring {

/// The command line without the program's name, in UTF-8 on every system.
using Arguments = std::span<const std::string>;

/// Thrown while an application is being made, it ends `run` quietly with this status.
struct Exit {
  int status = 0;
};

/// Makes an application, runs it and destroys it. Returns its exit code, or logs the exception
/// that ended it and returns 1.
[[nodiscard]] int run(const std::function<std::unique_ptr<Application>()>& make) noexcept;

/// The same for an `App` that is constructed from `args`.
template <std::derived_from<Application> App, class... Args>
[[nodiscard]] int run(Args&&... args) noexcept {
  return run([&] { return std::make_unique<App>(std::forward<Args>(args)...); });
}

/// A program that links `mainspring::main` defines this in place of `main`.
std::unique_ptr<Application> create_application(Arguments arguments);

}  // namespace mainspring
