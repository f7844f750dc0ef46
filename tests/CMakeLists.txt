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

# A program of tests. mainspring_run() adds each run of it.
function(mainspring_tests name)
  mainspring_program(${name} ${ARGN} LINK test_support)
  target_compile_options(${name} PRIVATE ${quick})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    UNITY_BUILD_BATCH_SIZE 7)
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
  core/core_test.cpp dispatch/coroutine_test.cpp dispatch/exit_test.cpp dispatch/model_test.cpp
  dispatch/pool_test.cpp dispatch/queue_test.cpp dispatch/timer_test.cpp)
# Both compilers have coroutine faults that show only when they optimise.
if(NOT MSVC)
  set_source_files_properties(dispatch/coroutine_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
if(MINGW) # Against the standard, it ends static objects before the main thread's own.
  set(filter "--gtest_filter=-*BeforeStaticObjectsEnd")
endif()
foreach(workers 1 2 32)
  mainspring_run(dispatch_${workers}_workers COMMAND dispatch_tests ${filter} ENV TEST_WORKERS=${workers})
endforeach()

if(NOT MAINSPRING_WINDOWS)
  return()
endif()

mainspring_run(structure COMMAND
  "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/structure.cmake")

add_library(random_program OBJECT support/random_program.cpp)
target_include_directories(random_program PUBLIC .)
target_link_libraries(random_program PUBLIC mainspring::mainspring)
target_compile_options(random_program PRIVATE ${quick})
mainspring_warnings(random_program)

mainspring_tests(headless_tests LINK mainspring::mainspring random_program SOURCES
  app/construction_test.cpp app/drawing_test.cpp app/layers_test.cpp app/loop_test.cpp
  app/loading_test.cpp app/shutdown_test.cpp app/time_test.cpp events/events_test.cpp platform/nested_loop_test.cpp
  platform/presenter_test.cpp platform/window_test.cpp platform/windows_macros_test.cpp replay/driver_test.cpp
  timing/clocks_test.cpp)
set_source_files_properties(platform/windows_macros_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(headless_tests PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
if(TARGET mainspring::replay)
  target_sources(headless_tests PRIVATE replay/replay_test.cpp replay/work_test.cpp replay/fuzz_reader.cpp)
  target_link_libraries(headless_tests PRIVATE mainspring::replay PNG::PNG nlohmann_json::nlohmann_json)

  mainspring_program(random_replays LINK mainspring::replay SOURCES
    replay/random_replays.cpp replay/random_run.cpp)
  target_include_directories(random_replays PRIVATE .)
  target_compile_options(random_replays PRIVATE ${quick})
  set_target_properties(random_replays PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  mainspring_run(random_recordings COMMAND random_replays record 3 0 108 recordings)
  mainspring_run(random_replays COMMAND random_replays replay 1 0 108 recordings)
  set_tests_properties(random_recordings PROPERTIES FIXTURES_SETUP recordings)
  set_tests_properties(random_replays PROPERTIES FIXTURES_REQUIRED recordings)
endif()
if(TARGET mainspring::gcd AND NOT APPLE)
  target_sources(headless_tests PRIVATE gcd/gcd_test.cpp)
  target_link_libraries(headless_tests PRIVATE mainspring::gcd)
endif()

set(left_out "")
if(NOT MAINSPRING_EGL)
  set(left_out "Drawing.The*:Drawing.An*:Drawing.Windows*:OffscreenGl.*:Driver.ReadsThePicture*")
endif()
if(TARGET keep_libraries) # Mesa 22 leaks such a surface, also in a program that calls only EGL.
  string(APPEND left_out ":OffscreenGl.TheFramebufferIsMultisampled")
endif()
if(NOT WIN32) # It has console events in place of signals, which win32_test.cpp covers.
  target_sources(headless_tests PRIVATE app/posix/signals_test.cpp)
endif()
mainspring_run(headless COMMAND headless_tests "--gtest_filter=-${left_out}")

# The simulation runs some 80 million frames, so it is optimised.
add_library(simulation OBJECT timing/random_displays.cpp timing/simulated_display.cpp)
target_link_libraries(simulation PUBLIC mainspring::mainspring test_support)
mainspring_warnings(simulation)
mainspring_tests(pacing_tests LINK simulation SOURCES
  timing/displays_test.cpp timing/pacer_test.cpp timing/random_displays_test.cpp timing/steps_test.cpp)
if(sanitized OR WIN32)
  target_compile_definitions(pacing_tests PRIVATE RANDOM_DISPLAYS=100)
else()
  target_compile_definitions(pacing_tests PRIVATE RANDOM_DISPLAYS=10000)
endif()
mainspring_run(pacing COMMAND pacing_tests)

# It has no path to src/. ./dev test install also builds it against an install.
mainspring_program(own_platform SOURCES own_platform/main.cpp LINK mainspring::mainspring)
target_compile_options(own_platform PRIVATE ${quick})
set_target_properties(own_platform PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
mainspring_run(own_platform COMMAND own_platform)

if(TARGET breakout_parts AND MAINSPRING_EGL)
  mainspring_tests(breakout_tests LINK breakout_parts mainspring::replay SOURCES
    ../examples/breakout/breakout_test.cpp)
  target_compile_definitions(breakout_tests PRIVATE BREAKOUT_FOLDER="${PROJECT_SOURCE_DIR}/examples/breakout")
  mainspring_run(breakout COMMAND breakout_tests)
  include(docs.cmake)
endif()

if(WIN32)
  mainspring_tests(win32_tests LINK mainspring::flags SOURCES platform/windows/win32_test.cpp)
  mainspring_run(win32 COMMAND win32_tests)
  mainspring_run(snow COMMAND snow --frames 60 --screenshot snow.png --stats)
  set_tests_properties(snow PROPERTIES PASS_REGULAR_EXPRESSION "60 frames, 60 swaps")
elseif(TARGET rig)
  include(linux.cmake)
endif()
