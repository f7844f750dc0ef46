# Defines Libdispatch::Libdispatch where the library is found. It ships no CMake package.

find_path(Libdispatch_INCLUDE_DIR dispatch/dispatch.h)
find_library(Libdispatch_LIBRARY dispatch)
if(Libdispatch_INCLUDE_DIR AND Libdispatch_LIBRARY AND NOT TARGET Libdispatch::Libdispatch)
  add_library(Libdispatch::Libdispatch UNKNOWN IMPORTED)
  set_target_properties(Libdispatch::Libdispatch PROPERTIES
    IMPORTED_LOCATION "${Libdispatch_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Libdispatch_INCLUDE_DIR}")
  # Its headers use two of clang's feature tests, which g++ has only from version 14.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
    set_property(TARGET Libdispatch::Libdispatch PROPERTY
      INTERFACE_COMPILE_OPTIONS "-D__has_feature(x)=0" "-D__has_extension(x)=0")
  endif()
endif()
