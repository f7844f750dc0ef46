# The tests that need Linux: they replace parts of its C library, or use its displays.

# A sanitizer brings its own allocator and pthread_create, and does not follow a fork.
if(NOT sanitized)
  mainspring_tests(resource_tests LINK mainspring::mainspring ${CMAKE_DL_LIBS} SOURCES
    app/memory_test.cpp app/no_threads_test.cpp dispatch/linux/process_test.cpp
    support/allocations.cpp)
  mainspring_run(resources COMMAND resource_tests)
endif()

mainspring_program(stress SOURCES stress.cpp LINK random_program)
set_target_properties(stress PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

mainspring_tests(display_tests LINK mainspring::mainspring rig random_program SOURCES
  display/desktop_test.cpp display/scene_test.cpp display/x11_test.cpp display/x11_transfers_test.cpp)

# Only for the runs that close one window among others. The rest still check what we hand to Mesa.
set(closes_windows "TSAN_OPTIONS=halt_on_error=1:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/mesa.supp'")

# on_display(NAME KIND FILTER [ENVIRONMENT]): each run has a display of its own.
function(on_display name kind filter)
  mainspring_run(${name} ENV ${ARGN} COMMAND
    "${CMAKE_CURRENT_SOURCE_DIR}/rig/with-display" ${kind} $<TARGET_FILE:display_tests> "--gtest_filter=${filter}")
endfunction()

on_display(x11 x11 "X11*:AnyDisplay.*:Display*" ${closes_windows})
on_display(x11_lost x11 "LostDisplay*")
if(MAINSPRING_WAYLAND_FOUND)
  mainspring_program(drag_source SOURCES rig/drag_source.cpp LINK mainspring::mainspring PkgConfig::MAINSPRING_WAYLAND)
  set_target_properties(drag_source PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(drag_source PRIVATE ${quick})
  target_sources(display_tests PRIVATE display/wayland_test.cpp)
  target_compile_definitions(display_tests PRIVATE DRAG_SOURCE="$<TARGET_FILE:drag_source>")
  on_display(wayland wayland "Wayland*:AnyDisplay.*:Display*" ${closes_windows})
  on_display(wayland_lost wayland "LostDisplay*")
endif()
if(TARGET snow)
  target_sources(display_tests PRIVATE display/clock_test.cpp display/programs_test.cpp)
  # The validation layer is not built for ThreadSanitizer, which reports races within it.
  if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    set(vulkan_layer VK_LAYER_KHRONOS_validation)
  endif()
  target_compile_definitions(display_tests PRIVATE
    EXAMPLES_FOLDER="${PROJECT_BINARY_DIR}/bin" VULKAN_LAYER="${vulkan_layer}")
  target_link_libraries(display_tests PRIVATE nlohmann_json::nlohmann_json)
  on_display(examples x11 "Programs.*:Examples.*" ${closes_windows})

  on_display(x11_clock x11 "Clocked.*" EXPECTED_CLOCK=x11_present)
  if(MAINSPRING_WAYLAND_FOUND)
    on_display(wayland_clock wayland "Clocked.*" EXPECTED_CLOCK=frame_callbacks)
    # ./dev test compositors runs these.
    set(kinds wayland mutter kwin weston xwayland)
    set(clocks frame_callbacks presentation_feedback frame_callbacks presentation_feedback x11_present)
    foreach(kind clock IN ZIP_LISTS kinds clocks)
      on_display(under_${kind} ${kind} "Clocked*" EXPECTED_CLOCK=${clock} REFRESH_MODEL=$<TARGET_FILE:refresh_model>)
      set_tests_properties(under_${kind} PROPERTIES LABELS compositor RUN_SERIAL ON)
    endforeach()
  endif()
endif()
if(TARGET viewer_parts)
  target_sources(display_tests PRIVATE display/imgui_test.cpp display/viewer_test.cpp)
  target_link_libraries(display_tests PRIVATE viewer_parts mainspring::replay)
  on_display(imgui x11 "ImGui*:Viewer*")
endif()
