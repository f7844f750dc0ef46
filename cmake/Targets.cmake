# Helpers for the project's own targets. Nothing here touches the flags of a parent project.

function(mainspring_warnings target)
  if(MSVC)
    set(flags /W4 /permissive- /Zc:preprocessor /utf-8 /wd4324)
    set(fatal /WX)
  else()
    set(flags -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
              -Woverloaded-virtual -Wimplicit-fallthrough -Wdouble-promotion -Wformat=2)
    set(fatal -Werror)
    if(MAINSPRING_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      list(APPEND flags -Wno-subobject-linkage) # It takes the sources of a batch for headers.
    endif()
  endif()
  target_compile_options(${target} PRIVATE ${flags})
  if(MAINSPRING_WERROR)
    target_compile_options(${target} PRIVATE ${fatal})
  endif()
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
endfunction()

# Adds the library mainspring::NAME. Its sources are relative to src/.
function(mainspring_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC" "" "SOURCES;PUBLIC;PRIVATE")
  set(target mainspring_${name})
  list(TRANSFORM arg_SOURCES PREPEND "${PROJECT_SOURCE_DIR}/src/")
  set(system_sources ${arg_SOURCES}) # The macros of a system's headers must reach no other file.
  list(FILTER system_sources INCLUDE REGEX "/(linux|macos|posix|windows)/[^/]*$")
  set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(arg_STATIC OR WIN32) # A DLL cannot export the thread-local state that the parts share.
    add_library(${target} STATIC ${arg_SOURCES})
  else()
    add_library(${target} ${arg_SOURCES})
  endif()
  add_library(mainspring::${name} ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON # A static build may be linked into a plug-in.
    UNITY_BUILD ${MAINSPRING_UNITY}
    UNITY_BUILD_BATCH_SIZE 16
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux") # Position-independent code inlines nothing without it.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  mainspring_warnings(${target})
  set_property(GLOBAL APPEND PROPERTY MAINSPRING_PARTS ${name})
endfunction()

# Finds a package, unless the parent project has its target already.
macro(mainspring_find target)
  if(NOT TARGET ${target})
    find_package(${ARGN})
  endif()
endmacro()

# Adds a program of the project's own, in bin/.
function(mainspring_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
    UNITY_BUILD ${MAINSPRING_UNITY})
  mainspring_warnings(${name})
endfunction()
