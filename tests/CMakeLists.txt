find_package(GTest CONFIG REQUIRED)

add_library(test_support OBJECT support/main.cpp support/support.cpp)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC mainspring::dispatch GTest::gtest)
mainspring_warnings(test_support)

# Optimising the tests' own code would double the time to build them.
if(NOT MSVC)
  set(quick -O0)
endif()
target_compile_options(test_support PRIVATE ${quick})

# A program of tests. Those that use a display of their own are added with mainspring_run().
function(mainspring_tests name)
  mainspring_program(${name} ${ARGN} LINK test_support)
  target_compile_options(${name} PRIVATE ${quick})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    UNITY_BUILD ${MAINSPRING_UNITY})
endfunction()

# ThreadSanitizer cannot follow the threads of Mesa's software renderer.
set(environment "UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1" "TSAN_OPTIONS=halt_on_error=1")
if(CMAKE_CXX_FLAGS MATCHES "sanitize")
  set(sanitized ON)
  list(APPEND environment LP_NUM_THREADS=0)
endif()

function(mainspring_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENV")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES TIMEOUT 240 ENVIRONMENT "${environment};${arg_ENV}")
endfunction()

mainspring_tests(dispatch_tests SOURCES
  core/core_test.cpp dispatch/coroutine_test.cpp dispatch/model_test.cpp dispatch/pool_test.cpp
  dispatch/queue_test.cpp dispatch/timer_test.cpp)
# Both compilers have coroutine faults that show only when they optimise.
if(NOT MSVC)
  set_source_files_properties(dispatch/coroutine_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
foreach(workers 1 2 32)
  mainspring_run(dispatch_${workers}_workers COMMAND dispatch_tests ENV TEST_WORKERS=${workers})
endforeach()

if(NOT MAINSPRING_WINDOWS)
  return()
endif()

mainspring_tests(module_tests LINK mainspring::mainspring SOURCES
  events/events_test.cpp platform/window_test.cpp timing/clocks_test.cpp timing/pacer_test.cpp)
mainspring_run(modules COMMAND module_tests)

add_library(random_program OBJECT support/random_program.cpp)
target_include_directories(random_program PUBLIC .)
target_link_libraries(random_program PUBLIC mainspring::mainspring)
mainspring_warnings(random_program)

mainspring_tests(app_tests LINK mainspring::mainspring random_program SOURCES
  app/drawing_test.cpp app/layers_test.cpp app/loop_test.cpp app/shutdown_test.cpp)
mainspring_run(app COMMAND app_tests)

# A sanitizer brings its own operator new.
if(NOT sanitized)
  mainspring_tests(memory_tests LINK mainspring::mainspring SOURCES
    app/memory_test.cpp support/allocations.cpp)
  mainspring_run(memory COMMAND memory_tests)
endif()

if(TARGET mainspring::gcd)
  mainspring_tests(gcd_tests LINK mainspring::mainspring mainspring::gcd SOURCES gcd/gcd_test.cpp)
  mainspring_run(gcd COMMAND gcd_tests)
endif()
