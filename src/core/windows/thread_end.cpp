#include "core/os.hpp"
#include "core/windows/win32.hpp"

namespace mainspring::os {

void at_thread_end(void (*call)(void*), void* argument) noexcept {
  static const DWORD slot = FlsAlloc(call);
  FlsSetValue(slot, argument);
}

}  // namespace mainspring::os
