#include <pthread.h>

#include "core/os.hpp"

namespace mainspring::os {

void at_thread_end(void (*call)(void*), void* argument) noexcept {
  static const pthread_key_t slot = [&] {
    pthread_key_t key{};
    pthread_key_create(&key, call);
    return key;
  }();
  pthread_setspecific(slot, argument);
}

}  // namespace mainspring::os
