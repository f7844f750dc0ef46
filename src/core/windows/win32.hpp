#pragma once

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <algorithm>
#include <memory>

#include "mainspring/core/time.hpp"

namespace mainspring::os {

struct CloseKernelHandle {
  void operator()(HANDLE handle) const noexcept { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseKernelHandle>;

/// A timeout that is not rounded up to the system's tick, which is 15.6 ms by default.
class PreciseTimer {
 public:
  /// Returns a handle that is signalled at `deadline`.
  HANDLE set(TimePoint deadline) const noexcept {
    LARGE_INTEGER due{};  // Negative means relative, in units of 100 ns.
    due.QuadPart = -std::max<LONGLONG>(1, (deadline - Clock::now()).count() / 100);
    SetWaitableTimer(timer_.get(), &due, 0, nullptr, nullptr, FALSE);
    return timer_.get();
  }

 private:
  static constexpr DWORD high_resolution = 2;  // From Windows 10 1803. MinGW lacks its name.
  Handle timer_{CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS)};
};

}  // namespace mainspring::os
