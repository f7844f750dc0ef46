#include <gtest/gtest.h>

#include <cstdlib>
#include <mainspring/dispatch.hpp>
#include <string>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  if (const char* workers = std::getenv("TEST_WORKERS")) {  // NOLINT(concurrency-mt-unsafe)
    mainspring::set_worker_count(static_cast<unsigned>(std::stoul(workers)));
  }
  return RUN_ALL_TESTS();
}
