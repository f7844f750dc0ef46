// LeakSanitizer cannot see the globals of a driver that was unloaded, and would blame their memory.
extern "C" int dlclose(void* /*library*/) { return 0; }
