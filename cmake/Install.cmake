# Install rules, the CMake package, and the archive that `cpack` makes of them.

include(CMakePackageConfigHelpers)

get_property(MAINSPRING_PARTS GLOBAL PROPERTY MAINSPRING_PARTS)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/mainspring")

# Each part is exported apart, so that a user needs only the dependencies of the parts in use.
foreach(part IN LISTS MAINSPRING_PARTS)
  install(TARGETS mainspring_${part} EXPORT ${part})
  install(EXPORT ${part} NAMESPACE mainspring:: FILE part_${part}.cmake DESTINATION "${package_dir}")
endforeach()
install(DIRECTORY include/mainspring TYPE INCLUDE)

# fmt changes its symbols with each major version.
if(fmt_VERSION_MAJOR)
  math(EXPR next_fmt "${fmt_VERSION_MAJOR} + 1")
  set(MAINSPRING_FMT_RANGE "${fmt_VERSION_MAJOR}...<${next_fmt}")
endif()
configure_package_config_file(cmake/mainspringConfig.cmake.in mainspringConfig.cmake
  INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(mainspringConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/mainspringConfig.cmake"
              "${PROJECT_BINARY_DIR}/mainspringConfigVersion.cmake"
              cmake/Libdispatch.cmake
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
