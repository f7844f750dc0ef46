#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <mainspring/platform/quit_signals.hpp>

#include "support/support.hpp"

namespace {

TEST(Fork, AChildRefusesWorkWaitsForNothingAndExits) {
  static const ms::Scope scope;
  const ms::Group group;
  Latch started;
  Latch gate;
  scope.async(ms::global_queue(ms::Priority::blocking), [&] { gate.wait(); });
  group.async(ms::global_queue(), [&] { started.open(), gate.wait(); });
  started.wait();
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    int visits = 0;
    ms::parallel_for(100'000, [&](std::size_t) { ++visits; });
    const bool refused =
        !ms::global_queue().async([] {}) && !ms::Queue::serial("new").async([] {}) &&
        contains(message_of([&] { group.wait(); }), "forked child") &&
        contains(message_of([] { ms::global_queue().sync([] {}); }), "forked child");
    std::exit(refused && visits == 100'000 ? 7 : 1);  // NOLINT(concurrency-mt-unsafe)
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 7) << status;
  gate.open();
  group.wait();
  scope.wait();
}

TEST(Fork, AChildDiesOfTheSignalThatWouldQuitItsParent) {
  const ms::QuitSignals signals{[] {}};
  const pid_t child = fork();
  if (child == 0) _exit(std::raise(SIGTERM));
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status));
}

TEST(WorkersDeathTest, KeepTheCoresAndPriorityOfTheProcessWhoeverPostsFirst) {
  const auto scheduling = [] {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return std::tuple{CPU_COUNT(&cores), getpriority(PRIO_PROCESS, 0), sched_getscheduler(0)};
  };
  const auto post_from_a_lowly_thread = [&] {
    std::ignore = ms::global_queue(ms::Priority::blocking);
    const ms::Group group;
    decltype(scheduling()) workers;
    std::thread{[&] {
      cpu_set_t one{};
      CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
      sched_setaffinity(0, sizeof one, &one);
      setpriority(PRIO_PROCESS, 0, 19);
      group.async(ms::global_queue(), [&] { workers = scheduling(); });
    }}.join();
    group.wait();
    std::_Exit(workers == scheduling() ? 0 : 1);
  };
  EXPECT_EXIT(post_from_a_lowly_thread(), testing::ExitedWithCode(0), "");
}

TEST(LogDeathTest, AClosedPipeEndsNothingAndTheSignalStaysAsItWas) {
  const auto log_into_a_closed_pipe = [] {
    std::signal(SIGPIPE, SIG_DFL);
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    close(ends[0]);
    dup2(ends[1], STDERR_FILENO);
    ms::log::info("Nobody reads this.");
    std::_Exit(std::signal(SIGPIPE, SIG_DFL) == SIG_DFL ? 7 : 1);
  };
  EXPECT_EXIT(log_into_a_closed_pipe(), testing::ExitedWithCode(7), "");
}

long resident_megabytes() {
  long pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE) >> 20;
}

TEST(Burst, TheMemoryOfFinishedCoroutinesAndTimersGoesBack) {
  const long before = resident_megabytes();
  const auto queue = ms::Queue::serial("burst");
  const ms::Scope scope;
  for (int i = 0; i < 200'000; ++i) {
    scope.spawn(queue, []() -> ms::Task<> { co_await ms::delay(1h); });
  }
  queue.sync([] {});
  EXPECT_GT(resident_megabytes(), before + 50);
  scope.stop();
  scope.wait();
  EXPECT_TRUE(eventually([&] { return resident_megabytes() < before + 15; }));
}

}  // namespace
