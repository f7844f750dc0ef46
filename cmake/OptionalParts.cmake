# The parts that are built only where their dependencies are found.

mainspring_find(nlohmann_json::nlohmann_json nlohmann_json 3.11 CONFIG QUIET)
mainspring_find(PNG::PNG PNG QUIET)
if(TARGET nlohmann_json::nlohmann_json AND TARGET PNG::PNG)
  mainspring_library(replay
    SOURCES replay/files.cpp replay/format.cpp replay/playback.cpp replay/player.cpp
            replay/png.cpp replay/recorder.cpp replay/recording_reader.cpp replay/trace_file.cpp
            replay/value_json.cpp replay/${os_family}/create_file.cpp
    PUBLIC mainspring::mainspring
    PRIVATE PNG::PNG $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
else()
  message(STATUS "Mainspring: no mainspring::replay, which needs nlohmann-json and libpng")
endif()

mainspring_find(CLI11::CLI11 CLI11 CONFIG QUIET)
if(TARGET CLI11::CLI11 AND TARGET mainspring::replay)
  mainspring_library(flags
    SOURCES flags/flags.cpp
    PUBLIC mainspring::replay
    PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
else()
  message(STATUS "Mainspring: no mainspring::flags, which needs CLI11 and mainspring::replay")
endif()

if(os STREQUAL "macos")
  mainspring_library(gcd SOURCES gcd/macos/bridge.cpp PUBLIC mainspring::dispatch)
elseif(os STREQUAL "linux")
  include("${CMAKE_CURRENT_LIST_DIR}/Libdispatch.cmake")
  if(TARGET Libdispatch::Libdispatch)
    mainspring_library(gcd
      SOURCES gcd/linux/bridge.cpp
      PUBLIC mainspring::dispatch Libdispatch::Libdispatch)
  else()
    message(STATUS "Mainspring: no mainspring::gcd, which needs libdispatch")
  endif()
endif()

set(MAINSPRING_IMGUI_TARGET imgui::imgui CACHE STRING "The target that has ImGui and its OpenGL 3 renderer")
mainspring_find(${MAINSPRING_IMGUI_TARGET} imgui CONFIG QUIET)
if(TARGET ${MAINSPRING_IMGUI_TARGET})
  mainspring_library(imgui
    SOURCES imgui/input.cpp imgui/inspector.cpp imgui/overlay.cpp imgui/painter.cpp
    PUBLIC mainspring::mainspring ${MAINSPRING_IMGUI_TARGET})
else()
  message(STATUS "Mainspring: no mainspring::imgui, which needs Dear ImGui 1.92 or later")
endif()
