// Loads a plug-in, uses it and unloads it, on a thread that then ends.

#include <dlfcn.h>

#include <chrono>
#include <thread>

int main() {
  int failures = 0;
  for (int round = 0; round < 3; ++round) {
    std::thread{[&] {
      void* const plug_in = dlopen(PLUG_IN, RTLD_NOW);
      failures += reinterpret_cast<int (*)()>(dlsym(plug_in, "use_the_queues"))();
      dlclose(plug_in);
    }}.join();
    std::this_thread::sleep_for(std::chrono::milliseconds{300});  // Time for a fault to show.
  }
  return failures;
}
