#include "core/process.hpp"

#include <dlfcn.h>
#include <pthread.h>

namespace mainspring::os {

void stay_loaded() noexcept {
  static constexpr char inside_this_module = 0;
  // For the program itself this finds nothing to open, and nothing is needed.
  if (Dl_info module{}; dladdr(&inside_this_module, &module) != 0) {
    dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

void in_forked_child(void (*call)()) noexcept { pthread_atfork(nullptr, nullptr, call); }

void before_exit_from_thread(void (*call)()) noexcept {
  // exit() destroys the calling thread's own objects first.
  static thread_local struct Guard {
    ~Guard() {
      if (armed != nullptr) armed();
    }
    void (*armed)() = nullptr;
  } guard;
  guard.armed = call;
}

}  // namespace mainspring::os
