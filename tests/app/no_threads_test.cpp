// It replaces pthread_create, to make the system run out of threads at a chosen moment.

#include <dlfcn.h>
#include <pthread.h>

#include "support/script.hpp"

namespace {

constinit std::atomic<int> threads_left{1'000'000};

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the system's are reserved.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*body)(void*), void* argument) noexcept {
  static const auto real =
      reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return --threads_left < 0 ? EAGAIN : real(thread, attributes, body, argument);
}

namespace {

class NoThreads : public EveryMode {
  void TearDown() override { threads_left = 1'000'000; }
};
IN_EVERY_MODE(NoThreads);

TEST_P(NoThreads, WhicheverThreadCannotStartTheProgramFailsWithAMessage) {
  // The signals' and the watchdog's, and then those of the roles.
  const int needed = std::array{3, 4, 2}.at(static_cast<std::size_t>(GetParam()));
  for (int allowed = 0; allowed <= needed; ++allowed) {
    const LogCapture log;
    threads_left = allowed;
    EXPECT_EQ(ms::run<Script>(for_frames(2)), allowed < needed ? 1 : 0) << allowed;
    EXPECT_EQ(static_cast<bool>(contains(log.text(), "Could not start the thread")),
              allowed < needed);
  }
}

TEST(NoThreadsDeathTest, AQueueIsRefusedAndAParallelLoopRunsOnItsCaller) {
  const auto starve = [] {
    threads_left = 0;
    std::fputs(message_of<ms::PlatformError>([] { std::ignore = ms::Queue::serial("q"); }).c_str(),
               stderr);
    std::atomic<int> visits = 0;
    ms::parallel_for(100, [&](std::size_t) { ++visits; });
    std::_Exit(visits);
  };
  EXPECT_EXIT(starve(), testing::ExitedWithCode(100), "Could not start the thread");
}

}  // namespace
