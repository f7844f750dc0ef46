# mainspring::dispatch: the modules core and dispatch. It needs no window system.

find_package(Threads REQUIRED)
mainspring_find(fmt::fmt fmt 9 CONFIG REQUIRED)
mainspring_find(spdlog::spdlog spdlog 1.10 CONFIG REQUIRED)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(os_family posix)
  set(os linux)
elseif(APPLE)
  set(os_family posix)
  set(os macos)
elseif(WIN32)
  set(os_family windows)
  set(os windows)
else()
  message(FATAL_ERROR "Mainspring has no port to ${CMAKE_SYSTEM_NAME}.")
endif()

mainspring_library(dispatch
  SOURCES
    core/error.cpp core/log.cpp core/named_enum.cpp core/sync.cpp core/thread.cpp core/trace.cpp
    core/utf8.cpp core/value.cpp core/${os}/os.cpp core/${os_family}/process.cpp
    core/${os_family}/quiet_pipes.cpp core/${os_family}/thread_end.cpp
    dispatch/alarms.cpp dispatch/burst.cpp dispatch/chunk_cache.cpp dispatch/concurrent_core.cpp
    dispatch/exit.cpp dispatch/failures.cpp dispatch/gate.cpp dispatch/group.cpp dispatch/hold.cpp
    dispatch/followed_job.cpp dispatch/ledger.cpp dispatch/ledger_replay.cpp dispatch/lineage.cpp
    dispatch/manual_clock.cpp dispatch/parallel.cpp dispatch/pinned_core.cpp
    dispatch/pinned_queue.cpp dispatch/pool.cpp dispatch/queue.cpp dispatch/queue_core.cpp
    dispatch/registry.cpp dispatch/scope.cpp dispatch/serial_core.cpp dispatch/stall_watch.cpp
    dispatch/suspension.cpp dispatch/timer.cpp dispatch/tracker.cpp dispatch/wait.cpp
    dispatch/wakeup.cpp
  PUBLIC fmt::fmt spdlog::spdlog Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS})

# libc++ 18 and 19, and so Xcode 16, hide std::stop_token. Our headers use it, so users get the flag.
include(CheckCXXSourceCompiles)
function(mainspring_reveal_stop_token)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("
    #include <version>
    #if !defined(_LIBCPP_VERSION) || _LIBCPP_VERSION >= 200000
    #error
    #endif
    int main() {}" MAINSPRING_OLD_LIBCXX)
  if(MAINSPRING_OLD_LIBCXX)
    target_compile_options(mainspring_dispatch PUBLIC $<$<COMPILE_LANGUAGE:CXX,OBJCXX>:-fexperimental-library>)
  endif()
endfunction()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  mainspring_reveal_stop_token()
endif()

if(APPLE)
  target_link_libraries(mainspring_dispatch PRIVATE objc)
elseif(MSVC)
  target_compile_options(mainspring_dispatch INTERFACE /utf-8) # fmt insists on it.
endif()
