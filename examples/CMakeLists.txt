find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(epoxy QUIET IMPORTED_TARGET GLOBAL epoxy)
endif()
if(NOT TARGET PkgConfig::epoxy OR NOT TARGET mainspring::flags)
  message(STATUS "Mainspring: no examples, which need libepoxy and mainspring::flags")
  return()
endif()

set(usual mainspring::main mainspring::flags PkgConfig::epoxy)

mainspring_program(hello SOURCES hello.cpp LINK mainspring::mainspring PkgConfig::epoxy)
mainspring_program(bare SOURCES bare.cpp LINK mainspring::mainspring PkgConfig::epoxy)
mainspring_program(events SOURCES events.cpp LINK ${usual} nlohmann_json::nlohmann_json)
mainspring_program(sandbox SOURCES sandbox.cpp LINK ${usual})
mainspring_program(windows SOURCES windows.cpp LINK ${usual})
mainspring_program(snow SOURCES snow/main.cpp snow/painter.cpp snow/weather.cpp LINK ${usual})

if(TARGET mainspring::gcd)
  mainspring_program(gcd SOURCES gcd.cpp LINK ${usual} mainspring::gcd)
endif()

find_package(Vulkan QUIET)
if(TARGET Vulkan::Vulkan)
  mainspring_program(vulkan SOURCES vulkan/main.cpp vulkan/presenter.cpp
                     LINK mainspring::main mainspring::flags Vulkan::Vulkan)
endif()
