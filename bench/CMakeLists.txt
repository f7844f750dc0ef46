set(MAINSPRING_PEERS "" CACHE PATH "A further prefix in which to look for the peers")
list(APPEND CMAKE_PREFIX_PATH "${MAINSPRING_PEERS}")

find_package(SDL3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_path(ENTT_INCLUDE_DIR entt/entt.hpp REQUIRED)
find_path(TASKFLOW_INCLUDE_DIR taskflow/taskflow.hpp REQUIRED)

add_library(bench_support STATIC support/report.cpp)
target_include_directories(bench_support PUBLIC .)
target_include_directories(bench_support SYSTEM PUBLIC
  "${ASIO_INCLUDE_DIR}" "${ENTT_INCLUDE_DIR}" "${TASKFLOW_INCLUDE_DIR}")
target_compile_definitions(bench_support PUBLIC
  GLFW_INCLUDE_NONE WITH_DISPLAY="${PROJECT_SOURCE_DIR}/tests/rig/with-display")
target_link_libraries(bench_support
  PUBLIC mainspring::mainspring rig glfw SDL3::SDL3
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
mainspring_warnings(bench_support)

mainspring_program(bench_queues LINK bench_support mainspring::gcd TBB::tbb SOURCES
  queues/asio.cpp queues/libdispatch.cpp queues/main.cpp queues/main_queue.cpp queues/mutex.cpp
  queues/ours.cpp queues/taskflow.cpp queues/tbb.cpp)
pkg_check_modules(dbus REQUIRED IMPORTED_TARGET dbus-1)
mainspring_program(bench_latency LINK bench_support PkgConfig::dbus vulkan_parts SOURCES
  latency/keyboard.cpp latency/main.cpp latency/ours.cpp latency/peers.cpp latency/probe.cpp latency/trial.cpp)
target_include_directories(bench_latency PRIVATE "${PROJECT_SOURCE_DIR}/examples")
add_dependencies(bench_latency refresh_model)
target_compile_definitions(bench_latency PRIVATE REFRESH_MODEL="$<TARGET_FILE:refresh_model>")
mainspring_program(bench_runtime LINK bench_support mainspring::replay viewer_parts SOURCES
  runtime/imgui.cpp runtime/main.cpp runtime/scaling.cpp)
find_path(SPDLOG_INCLUDE_DIR spdlog/spdlog.h REQUIRED)
target_compile_definitions(bench_runtime PRIVATE
  COMPILER="${CMAKE_CXX_COMPILER}" OUR_HEADERS="${PROJECT_SOURCE_DIR}/include"
  SPDLOG_HEADERS="${SPDLOG_INCLUDE_DIR}")
mainspring_program(bench_pacing LINK bench_support PkgConfig::epoxy SOURCES pacing/loading.cpp pacing/main.cpp)
target_include_directories(bench_pacing PRIVATE "${PROJECT_SOURCE_DIR}/examples")
foreach(suite events logging)
  mainspring_program(bench_${suite} LINK bench_support SOURCES ${suite}/main.cpp)
endforeach()

# Each peer gets the compiler to itself.
set_target_properties(bench_queues bench_latency bench_runtime PROPERTIES UNITY_BUILD OFF)
