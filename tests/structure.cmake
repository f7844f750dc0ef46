# cmake -DROOT=... -P structure.cmake: holds the sources against docs/architecture.md.

cmake_minimum_required(VERSION 3.24)

set(uses_core core)
set(uses_dispatch core dispatch)
set(uses_events core events)
set(uses_timing core timing)
set(uses_platform core dispatch events timing platform)
set(uses_backends core dispatch events platform backends)
set(uses_app ${uses_platform} app)

# Pairs of a pattern for files and one for the lines that they may not have, each with its reason.
set(rules
  "^(include|src/(core|dispatch|events|timing|platform|app))/" "GLFW/|GLFW[a-z_]|glfw[A-Z]"
    "only a backend may know a toolkit"
  "^src/backends/" "#include \"platform/(surface|event_wait|dialog_thread)|(mirror|surface)\\(\\)"
    "a backend may reach a window only through its host"
  "^src/app/" "#include \"platform/native/" "the application may not know a window system"
  "^src/(platform|backends|app)/" "PinnedCore|pinned_core" "use PinnedQueue"
  "^src/app/frame_" "runtime" "the frame loop is given its parts"
  "^src/timing/(pacer|frame_schedule|deadline)" "(Swap|Compositor)Clock|(swap|compositor)_clock"
    "the pacer works with any display clock"
  "^src/timing/(pacer|frame_schedule|deadline|.*_clock|refresh_grid|vblank|loading_budget)" "Clock::now"
    "pacing never reads the time, so that it can be simulated")

file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/include/*pp" "${ROOT}/src/*pp")
if(NOT files)
  message(FATAL_ERROR "There are no sources in ${ROOT}.")
endif()
while(rules)
  list(POP_FRONT rules where forbidden reason)
  set(covered ${files})
  list(FILTER covered INCLUDE REGEX "${where}")
  if(NOT covered)
    message(SEND_ERROR "No file matches ${where}.")
  endif()
  foreach(file IN LISTS covered)
    file(STRINGS "${ROOT}/${file}" found REGEX "${forbidden}")
    if(found)
      message(SEND_ERROR "${file}: ${found}: ${reason}")
    endif()
  endforeach()
endwhile()
foreach(file IN LISTS files)
  string(REGEX MATCH "^(src|include/mainspring)/([a-z]+)/" in_module "${file}")
  set(module "${CMAKE_MATCH_2}")
  file(STRINGS "${ROOT}/${file}" directives REGEX "^#")
  foreach(line IN LISTS directives)
    set(fault "")
    if(line MATCHES "^#include \"(mainspring/)?([a-z]+)[/.]")
      set(used "${CMAKE_MATCH_2}")
      if(DEFINED uses_${module} AND NOT used IN_LIST uses_${module})
        set(fault "the module ${module} may not use ${used}")
      elseif(NOT DEFINED uses_${module} AND NOT line MATCHES "\"mainspring/" AND NOT used STREQUAL module
             AND NOT line MATCHES "core/windows/win32")
        set(fault "an optional part may use only the public interface")
      endif()
    elseif(file MATCHES "^include" AND line MATCHES "^#include <.*\\.h>" AND NOT line MATCHES "<(fmt/|imgui)")
      set(fault "a public header may not include a system's or a library's")
    elseif(line MATCHES "^#.*if.*(_WIN32|__APPLE__|__linux__|__unix__|__MINGW)")
      set(fault "a difference between systems belongs in a file of its own")
    endif()
    if(fault)
      message(SEND_ERROR "${file}: ${line}: ${fault}")
    endif()
  endforeach()
endforeach()
