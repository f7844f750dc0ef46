# mainspring::mainspring, with the modules events, timing, platform and app, and mainspring::main.

mainspring_find(glfw glfw3 3.3 CONFIG REQUIRED)

mainspring_library(mainspring
  SOURCES
    events/event.cpp events/input.cpp events/mailbox.cpp
    timing/cadence.cpp timing/frame_limiter.cpp timing/pacer.cpp timing/refresh_grid.cpp
    timing/statistics.cpp
    platform/checks.cpp platform/dialog_thread.cpp platform/gamepad_tracker.cpp platform/picture.cpp
    platform/platform.cpp platform/quit_signals.cpp platform/window.cpp
    platform/window_setters.cpp platform/window_state.cpp
    platform/glfw/glfw.cpp platform/glfw/glfw_input.cpp platform/glfw/glfw_monitors.cpp
    platform/glfw/glfw_platform.cpp platform/glfw/glfw_vulkan.cpp platform/glfw/glfw_window.cpp
    platform/glfw/glfw_window_changes.cpp
    platform/headless/headless_platform.cpp platform/headless/headless_window.cpp
    app/application.cpp app/drain.cpp app/draw_stream.cpp app/driver.cpp app/frame.cpp
    app/frame_loop.cpp app/frame_run.cpp app/frame_schedule.cpp app/gpu.cpp app/layer_stack.cpp
    app/renderer.cpp app/run.cpp app/runtime.cpp app/runtime_setup.cpp app/watchdog.cpp
    app/window_set.cpp
  PUBLIC mainspring::dispatch
  PRIVATE glfw)
set_target_properties(mainspring_mainspring PROPERTIES OUTPUT_NAME mainspring)

function(mainspring_platform_sources)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/src/platform/")
  target_sources(mainspring_mainspring PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

set(offscreen headless/offscreen_none.cpp)

mainspring_platform_sources(${os_family}/signal_handlers.cpp)
if(os STREQUAL "windows")
  mainspring_platform_sources(windows/win32_system.cpp)
elseif(os STREQUAL "macos")
  mainspring_platform_sources(macos/cocoa_system.cpp)
else()
  mainspring_platform_sources(linux/systems.cpp linux/transfers.cpp)

  find_package(X11 QUIET)
  if(TARGET X11::X11)
    set(MAINSPRING_X11 ON)
    mainspring_platform_sources(linux/x11_connection.cpp linux/x11_drops.cpp linux/x11_owner.cpp
      linux/x11_reader.cpp linux/x11_system.cpp)
    target_compile_definitions(mainspring_mainspring PRIVATE MAINSPRING_X11)
    target_link_libraries(mainspring_mainspring PRIVATE X11::X11)
  endif()

  # A parent project's own GLFW has no version here, and the sources then check it.
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND (glfw3_VERSION VERSION_GREATER_EQUAL 3.4 OR NOT glfw3_VERSION))
    pkg_check_modules(MAINSPRING_WAYLAND QUIET IMPORTED_TARGET wayland-client)
  endif()
  if(MAINSPRING_WAYLAND_FOUND)
    mainspring_platform_sources(linux/pipe_writer.cpp linux/wayland_data.cpp
      linux/wayland_drop_guard.cpp linux/wayland_listener.cpp linux/wayland_seat.cpp
      linux/wayland_system.cpp)
    target_compile_definitions(mainspring_mainspring PRIVATE MAINSPRING_WAYLAND)
    target_link_libraries(mainspring_mainspring PRIVATE PkgConfig::MAINSPRING_WAYLAND)
  else()
    message(STATUS "Mainspring: no Wayland, which needs GLFW 3.4 and wayland-client")
  endif()

  find_package(OpenGL QUIET COMPONENTS EGL)
  if(TARGET OpenGL::EGL)
    set(MAINSPRING_EGL ON)
    set(offscreen headless/offscreen_egl.cpp headless/offscreen_egl_back_buffer.cpp)
    target_link_libraries(mainspring_mainspring PRIVATE OpenGL::EGL ${CMAKE_DL_LIBS})
  else()
    message(STATUS "Mainspring: no EGL, so headless windows cannot draw")
  endif()
endif()
mainspring_platform_sources(${offscreen})

mainspring_library(main STATIC SOURCES main/entry.cpp main/${os_family}/main.cpp PUBLIC mainspring::mainspring)
