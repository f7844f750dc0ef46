# mainspring::mainspring, with the modules events, timing, platform, backends and app, and mainspring::main.

mainspring_find(glfw glfw3 3.3 CONFIG REQUIRED)

mainspring_library(mainspring
  SOURCES
    events/event.cpp events/input.cpp events/mailbox.cpp events/stored_event.cpp
    timing/cadence.cpp timing/compositor_clock.cpp timing/deadline.cpp timing/frame_limiter.cpp
    timing/frame_schedule.cpp timing/pacer.cpp timing/pacer_news.cpp
    timing/refresh_grid.cpp timing/statistics.cpp timing/step_clock.cpp timing/swap_clock.cpp
    platform/checks.cpp platform/dialog_thread.cpp platform/gl_presenter.cpp platform/picture.cpp
    platform/platform.cpp
    platform/quit_signals.cpp platform/surface.cpp platform/window.cpp platform/window_setters.cpp
    platform/window_state.cpp platform/${os_family}/signal_handlers.cpp
    backends/glfw/gamepad_tracker.cpp backends/glfw/glfw.cpp backends/glfw/glfw_backend.cpp
    backends/glfw/glfw_input.cpp backends/glfw/glfw_layout.cpp backends/glfw/glfw_monitors.cpp backends/glfw/glfw_window.cpp
    backends/glfw/glfw_window_changes.cpp backends/glfw/${os}/system.cpp
    backends/headless/headless_backend.cpp
    app/application.cpp app/drain.cpp app/draw_stream.cpp app/driver.cpp app/frame.cpp
    app/frame_ledger.cpp
    app/frame_loop.cpp app/frame_run.cpp app/gl_role.cpp app/gpu.cpp app/layer_stack.cpp app/run.cpp
    app/runtime.cpp app/runtime_setup.cpp app/shutdown.cpp app/time_control.cpp app/watchdog.cpp
    app/window_set.cpp
  PUBLIC mainspring::dispatch
  PRIVATE glfw)
set_target_properties(mainspring_mainspring PROPERTIES OUTPUT_NAME mainspring)

# Adds files of one folder under src/, each to be compiled apart from the rest.
function(mainspring_system_sources folder)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/src/${folder}/")
  target_sources(mainspring_mainspring PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

set(offscreen offscreen_none.cpp)
set(native platform/native/${os})

if(os STREQUAL "windows")
  mainspring_system_sources(${native} win32_system.cpp win32_vblanks.cpp)
  target_link_libraries(mainspring_mainspring PRIVATE dwmapi)
elseif(os STREQUAL "macos")
  mainspring_system_sources(${native} cocoa_system.cpp)
  target_link_libraries(mainspring_mainspring PRIVATE "-framework CoreVideo")
else()
  mainspring_system_sources(${native} systems.cpp transfers.cpp)

  find_package(X11 QUIET)
  if(TARGET X11::X11)
    set(MAINSPRING_X11 ON)
    mainspring_system_sources(${native}
      x11_connection.cpp x11_drops.cpp x11_owner.cpp x11_reader.cpp x11_system.cpp x11_vblanks.cpp)
    target_compile_definitions(mainspring_mainspring PRIVATE MAINSPRING_X11)
    target_link_libraries(mainspring_mainspring PRIVATE X11::X11)
  endif()

  # A parent project's own GLFW has no version here, and the sources then check it.
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND (glfw3_VERSION VERSION_GREATER_EQUAL 3.4 OR NOT glfw3_VERSION))
    pkg_check_modules(MAINSPRING_WAYLAND QUIET IMPORTED_TARGET wayland-client)
  endif()
  if(MAINSPRING_WAYLAND_FOUND)
    mainspring_system_sources(${native} pipe_writer.cpp wayland_data.cpp wayland_listener.cpp
      wayland_presentation.cpp wayland_seat.cpp wayland_system.cpp wayland_window.cpp)
    mainspring_system_sources(backends/glfw/linux drop_guard.cpp)
    target_compile_definitions(mainspring_mainspring PRIVATE MAINSPRING_WAYLAND)
    target_link_libraries(mainspring_mainspring PRIVATE PkgConfig::MAINSPRING_WAYLAND)
  else()
    message(STATUS "Mainspring: no Wayland, which needs GLFW 3.4 and wayland-client")
  endif()

  find_package(OpenGL QUIET COMPONENTS EGL)
  if(TARGET OpenGL::EGL)
    set(MAINSPRING_EGL ON)
    set(offscreen offscreen_egl.cpp offscreen_egl_back_buffer.cpp)
    target_link_libraries(mainspring_mainspring PRIVATE OpenGL::EGL ${CMAKE_DL_LIBS})
  else()
    message(STATUS "Mainspring: no EGL, so headless windows cannot draw")
  endif()
endif()
mainspring_system_sources(backends/headless ${offscreen})

mainspring_library(main STATIC SOURCES main/entry.cpp main/${os_family}/main.cpp PUBLIC mainspring::mainspring)
