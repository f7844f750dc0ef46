#include "core/os.hpp"

#include <mach/mach.h>
#include <malloc/malloc.h>
#include <os/os_sync_wait_on_address.h>
#include <pthread.h>
#include <pthread/qos.h>

#include <algorithm>
#include <thread>

// What `@autoreleasepool` compiles to. The runtime exports them for compilers.
extern "C" void* objc_autoreleasePoolPush();
extern "C" void objc_autoreleasePoolPop(void* pool);

namespace mainspring::os {

bool is_main_thread() noexcept { return pthread_main_np() != 0; }

void name_thread(const char* name) noexcept { pthread_setname_np(name); }

unsigned usable_cores() noexcept {
  static const unsigned count = std::max(1U, std::thread::hardware_concurrency());
  return count;
}

void reset_thread() noexcept { pthread_set_qos_class_self_np(QOS_CLASS_DEFAULT, 0); }

bool is_thread_demoted() noexcept { return false; }

// The class below this one also throttles disk reads, which is more than we promise.
void make_thread_background() noexcept { pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0); }

// The system coalesces the timers of this class least.
void make_thread_punctual() noexcept {
  pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
}

void wait_on(std::atomic<std::uint32_t>& word, std::uint32_t expected,
             TimePoint deadline) noexcept {
  if (deadline == never) {
    os_sync_wait_on_address(&word, expected, sizeof word, OS_SYNC_WAIT_ON_ADDRESS_NONE);
    return;
  }
  // Relative, because `Clock` is not the kernel's absolute clock. Zero would be an error.
  const Duration left = std::max<Duration>(deadline - Clock::now(), Duration{1});
  os_sync_wait_on_address_with_timeout(&word, expected, sizeof word, OS_SYNC_WAIT_ON_ADDRESS_NONE,
                                       OS_CLOCK_MACH_ABSOLUTE_TIME,
                                       static_cast<std::uint64_t>(left.count()));
}

void wake(const std::atomic<std::uint32_t>* word) noexcept {
  os_sync_wake_by_address_any(const_cast<std::atomic<std::uint32_t>*>(word), sizeof *word,
                              OS_SYNC_WAKE_BY_ADDRESS_NONE);
}

ThreadProbe::ThreadProbe() noexcept : thread_(pthread_mach_thread_np(pthread_self())) {}

bool ThreadProbe::is_asleep() noexcept {
  thread_basic_info info{};
  mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
  return thread_info(thread_, THREAD_BASIC_INFO, reinterpret_cast<thread_info_t>(&info), &count) !=
             KERN_SUCCESS ||
         info.run_state != TH_STATE_RUNNING;
}

void release_free_memory() noexcept { malloc_zone_pressure_relief(nullptr, 0); }

WorkScope::WorkScope() noexcept : pool_(objc_autoreleasePoolPush()) {}

WorkScope::~WorkScope() { objc_autoreleasePoolPop(pool_); }

}  // namespace mainspring::os
