#include <gtest/gtest.h>

#include <cstdlib>
#include <mainspring/dispatch.hpp>
#include <string>

#if defined(__SANITIZE_ADDRESS__)
#define KEEP_LIBRARIES_LOADED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define KEEP_LIBRARIES_LOADED
#endif
#endif

#ifdef KEEP_LIBRARIES_LOADED
// LeakSanitizer cannot see the globals of a driver that was unloaded, and would blame their memory.
extern "C" int dlclose(void* /*library*/) { return 0; }
#endif

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  if (const char* workers = std::getenv("TEST_WORKERS")) {  // NOLINT(concurrency-mt-unsafe)
    mainspring::set_worker_count(static_cast<unsigned>(std::stoul(workers)));
  }
  return RUN_ALL_TESTS();
}
