# A user's project, which ./dev test install builds against an install.

cmake_minimum_required(VERSION 3.24)
project(hello CXX)
find_package(mainspring REQUIRED)
add_library(plug_in MODULE plug_in.cpp)
target_link_libraries(plug_in PRIVATE mainspring::mainspring)
add_executable(hello host.cpp)
target_compile_features(hello PRIVATE cxx_std_20)
target_compile_definitions(hello PRIVATE PLUG_IN="$<TARGET_FILE:plug_in>")
target_link_libraries(hello PRIVATE ${CMAKE_DL_LIBS})
