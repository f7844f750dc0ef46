# Real input and child processes, for the tests and the benchmarks.

find_package(X11 REQUIRED COMPONENTS Xtst)
add_library(rig STATIC process.cpp x11_peer.cpp x11_seat.cpp)
target_include_directories(rig PUBLIC ..)
target_compile_features(rig PUBLIC cxx_std_20)
target_link_libraries(rig PRIVATE X11::X11 X11::Xtst)
mainspring_warnings(rig)

add_library(refresh_model MODULE refresh_model.cpp)
target_compile_features(refresh_model PRIVATE cxx_std_20)
target_link_libraries(refresh_model PRIVATE ${CMAKE_DL_LIBS})
mainspring_warnings(refresh_model)

if(MAINSPRING_WAYLAND_FOUND)
  pkg_check_modules(xkbcommon REQUIRED IMPORTED_TARGET xkbcommon)
  target_sources(rig PRIVATE virtual_seat.cpp)
  target_link_libraries(rig PUBLIC PkgConfig::MAINSPRING_WAYLAND PRIVATE PkgConfig::xkbcommon)
endif()
