#pragma once

#include <string>
#include <vector>

namespace mainspring::detail {

/// What every system's `main` does once it has the arguments.
int enter(const std::vector<std::string>& arguments) noexcept;

}  // namespace mainspring::detail
