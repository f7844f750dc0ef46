#include "main/entry.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "mainspring/app/run.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {
namespace {

void set_up_logs() {
  const char* const name = std::getenv("MAINSPRING_LOG");  // NOLINT(concurrency-mt-unsafe)
  if (name == nullptr || *name == '\0') return;
  const auto level = from_name<log::Level>(name);
  if (!level) {
    throw UsageError(fmt::format("MAINSPRING_LOG is {:?}, which is no level. Use one of: {}.",
                                 std::string_view{name}, spelling(log::Level{})));
  }
  log::library.set_level(*level);
  log::app.set_level(*level);
}

}  // namespace

int enter(const std::vector<std::string>& arguments) noexcept {
  return run([&] {
    set_up_logs();
    return create_application(arguments);
  });
}

}  // namespace mainspring::detail
