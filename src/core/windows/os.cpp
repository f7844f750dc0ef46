#include "core/os.hpp"

#include <malloc.h>

#include <array>
#include <bit>
#include <utility>

#include "core/windows/win32.hpp"

namespace mainspring::os {
namespace {

DWORD first_thread() noexcept {
  static const DWORD id = GetCurrentThreadId();
  return id;
}

// Static objects are made on the main thread, and this makes sure that it is the first to ask.
[[maybe_unused]] const DWORD asked_early = first_thread();

// WaitOnAddress has only the coarse timeout, so a sleeper is listed here and waits on two handles.
struct Sleeper {
  const void* word;
  HANDLE event;
  Sleeper* next;
};

struct Bucket {
  SRWLOCK lock = SRWLOCK_INIT;  // Guards the list.
  Sleeper* first = nullptr;
};

Bucket& bucket_of(const void* word) noexcept {
  static constinit std::array<Bucket, 61> buckets;
  return buckets[reinterpret_cast<std::uintptr_t>(word) % buckets.size()];
}

}  // namespace

bool is_main_thread() noexcept { return GetCurrentThreadId() == first_thread(); }

void name_thread(const char* name) noexcept {
  // MinGW's import library lacks it.
  const auto describe = std::bit_cast<HRESULT(WINAPI*)(HANDLE, PCWSTR)>(
      GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription"));
  std::array<wchar_t, 64> wide{};
  MultiByteToWideChar(CP_UTF8, 0, name, -1, wide.data(), static_cast<int>(wide.size()));
  if (describe != nullptr) describe(GetCurrentThread(), wide.data());
}

unsigned usable_cores() noexcept {
  static const unsigned count = [] {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // The mask is empty for a process that spans more than 64 cores.
    return allowed != 0 ? static_cast<unsigned>(std::popcount(allowed))
                        : static_cast<unsigned>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
  }();
  return count;
}

// A new thread takes its cores and its priority from the process.
void reset_thread() noexcept {}

bool is_thread_demoted() noexcept { return false; }

// Priorities are strict here: on a busy core a lower one runs only every four seconds, locks and
// all. So background work keeps the normal one, and the frame thread stands above it.
void make_thread_background() noexcept {}

void make_thread_punctual() noexcept {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_ABOVE_NORMAL);
}

void wait_on(std::atomic<std::uint32_t>& word, std::uint32_t expected,
             TimePoint deadline) noexcept {
  // Made for each wait, because a thread may still wait after its thread-locals have gone.
  const Handle event{CreateEventW(nullptr, FALSE, FALSE, nullptr)};
  Bucket& bucket = bucket_of(&word);
  AcquireSRWLockExclusive(&bucket.lock);
  Sleeper sleeper{&word, event.get(), bucket.first};
  bucket.first = &sleeper;
  ReleaseSRWLockExclusive(&bucket.lock);

  if (word == expected && deadline == never) {
    WaitForSingleObject(event.get(), INFINITE);
  } else if (word == expected) {
    const PreciseTimer timer;
    const std::array handles{event.get(), timer.set(deadline)};
    WaitForMultipleObjects(2, handles.data(), FALSE, INFINITE);
  }

  AcquireSRWLockExclusive(&bucket.lock);
  Sleeper** link = &bucket.first;
  while (*link != &sleeper) link = &(*link)->next;
  *link = sleeper.next;
  ReleaseSRWLockExclusive(&bucket.lock);
}

void wake(const std::atomic<std::uint32_t>* word) noexcept {
  Bucket& bucket = bucket_of(word);
  AcquireSRWLockShared(&bucket.lock);
  for (const Sleeper* sleeper = bucket.first; sleeper != nullptr; sleeper = sleeper->next) {
    if (sleeper->word == word) SetEvent(sleeper->event);
  }
  ReleaseSRWLockShared(&bucket.lock);
}

ThreadProbe::ThreadProbe() noexcept : thread_(GetCurrentThreadId()) {}

bool ThreadProbe::is_asleep() noexcept {
  constexpr Duration three_ticks = std::chrono::milliseconds{48};  // Time is charged by the tick.
  const Handle thread{OpenThread(THREAD_QUERY_INFORMATION, FALSE, thread_)};
  FILETIME ignored{};
  FILETIME kernel{};
  FILETIME user{};
  GetThreadTimes(thread.get(), &ignored, &ignored, &kernel, &user);
  const auto used = std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user);
  if (std::exchange(used_, used) != used || used_at_ == TimePoint{}) used_at_ = Clock::now();
  return Clock::now() - used_at_ >= three_ticks;
}

void release_free_memory() noexcept { _heapmin(); }

WorkScope::WorkScope() noexcept = default;

WorkScope::~WorkScope() = default;

}  // namespace mainspring::os
