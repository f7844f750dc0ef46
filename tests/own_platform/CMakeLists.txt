# A user's project, which ./dev test install builds against an install.

cmake_minimum_required(VERSION 3.24)
project(hello CXX)
find_package(mainspring REQUIRED)
add_executable(hello main.cpp)
target_link_libraries(hello PRIVATE mainspring::mainspring)
