# Gives the build the newest fmt, and spdlog, as headers alone. Their packages are compiled against
# an older fmt, and against libstdc++.

get_filename_component(checkout "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(headers "${PROJECT_BINARY_DIR}/newest-fmt")
file(COPY "${checkout}/build/compilers/gcc/include/fmt" "${checkout}/build/deps/include/spdlog"
     DESTINATION "${headers}")
# Ahead of every folder that a package adds, since those hold the older fmt.
include_directories(SYSTEM BEFORE "${headers}")
add_compile_definitions(FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
add_library(fmt::fmt INTERFACE IMPORTED)
add_library(spdlog::spdlog INTERFACE IMPORTED)
