#include "backends/glfw/linux/drop_guard.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "backends/glfw/glfw.hpp"
#include "dispatch/alarms.hpp"
#include "mainspring/core/log.hpp"
#include "platform/native/commit_lock.hpp"
#include "platform/native/linux/descriptor.hpp"
#include "platform/native/linux/transfers.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

/// Input waits while GLFW reads, so this is shorter than the limit for other transfers.
constexpr Duration drop_timeout = 1s;
/// What `readDataOfferAsString` asks for first, in GLFW 3.4 and 3.5: one read and a terminator.
constexpr std::size_t first_drop_buffer = 4097;

constinit std::atomic<unsigned> drop_being_read{0};  // Its number, or 0.

// Only for thread 0.
constinit thread_local void* drop_buffer = nullptr;
constinit std::size_t drop_buffer_size = 0;
constinit TimePoint drop_deadline{};
constinit bool paused_commit_lock = false;

/// On the timer thread: ends thread 0's blocking read, by writing into the pipe that it reads.
void interrupt_drop(unsigned drop) {
  if (drop_being_read != drop) return;
  long call = -1;
  unsigned descriptor = 0;
  std::ifstream{fmt::format("/proc/self/task/{}/syscall", getpid())} >> call >> std::hex >>
      descriptor;
  if (call == SYS_read) {
    // As a reader too, so that the write can raise no SIGPIPE.
    const Descriptor pipe{
        open(fmt::format("/proc/self/fd/{}", descriptor).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)};
    if (drop_being_read == drop && write(pipe.number(), "\n", 1) == 1) return;
  }
  Alarms::instance().call_at(Clock::now() + 20ms, [drop] { interrupt_drop(drop); });
}

void* grow_drop_buffer(std::size_t size) {
  if (Clock::now() >= drop_deadline || size > largest_transfer) {
    log::library(log::Level::warn,
                 "A drop was ignored. The other program did not answer in time, or sent more than "
                 "16 MB.");
    return nullptr;
  }
  // GLFW looks for the slash after "file://host" even past the end of the text, so it must find
  // one.
  auto* const bytes = static_cast<char*>(std::realloc(drop_buffer, size + 2));
  if (bytes == nullptr) return nullptr;
  std::memset(bytes + drop_buffer_size, 0, size + 2 - drop_buffer_size);
  bytes[size] = '/';
  drop_buffer_size = size;
  return drop_buffer = bytes;
}

[[maybe_unused]] void* allocate(std::size_t size, void* /*user*/) {
  if (!HandlingEvents::now || size != first_drop_buffer || drop_buffer != nullptr) {
    return std::malloc(size);
  }
  drop_being_read = ++HandlingEvents::drops_begun;
  drop_buffer_size = 0;
  drop_deadline = Clock::now() + drop_timeout;
  try {
    Alarms::instance().call_at(drop_deadline + 1ms,
                               [drop = HandlingEvents::drops_begun] { interrupt_drop(drop); });
  } catch (const PlatformError&) {
    return nullptr;  // With no timer thread, nothing could end the read.
  }
  void* const buffer = grow_drop_buffer(size);
  paused_commit_lock = buffer != nullptr && CommitLock::pause();  // Frames go on during the read.
  return buffer;
}

void end_drop() {
  drop_buffer = nullptr;
  drop_being_read = 0;
  if (std::exchange(paused_commit_lock, false)) CommitLock::resume();
}

[[maybe_unused]] void* reallocate(void* block, std::size_t size, void* /*user*/) {
  if (block != drop_buffer) return std::realloc(block, size);
  void* const grown = grow_drop_buffer(size);
  if (grown == nullptr) end_drop();  // GLFW 3.4 does not free the block then.
  return grown;
}

[[maybe_unused]] void deallocate(void* block, void* /*user*/) {
  if (block == drop_buffer) end_drop();
  std::free(block);
}

}  // namespace

void guard_drops() {
#if MAINSPRING_GLFW_3_4
  const GLFWallocator allocator{allocate, reallocate, deallocate, nullptr};
  glfwInitAllocator(&allocator);
#endif
}

}  // namespace mainspring::detail
