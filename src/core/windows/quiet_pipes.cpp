#include "mainspring/core/detail/quiet_pipes.hpp"

// Windows has no such signal.
namespace mainspring::detail {

QuietPipes::QuietPipes() noexcept = default;

QuietPipes::~QuietPipes() = default;

}  // namespace mainspring::detail
