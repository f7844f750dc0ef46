#include "mainspring/app/run.hpp"

#include "mainspring/core/log.hpp"

namespace mainspring {

int run(const std::function<std::unique_ptr<Application>()>& make) noexcept {
  try {
    const std::unique_ptr<Application> app = make();
    if (!app) throw UsageError("There is no application to run: the function returned null.");
    return app->run();
  } catch (const Exit& exit) {
    return exit.status;
  } catch (...) {
    log::library(log::Level::critical, "{}", describe(std::current_exception()));
    return 1;
  }
}

}  // namespace mainspring
