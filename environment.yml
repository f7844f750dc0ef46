# The newest set of dependencies. ./dev installs it into build/deps.
name: mainspring
channels:
  - conda-forge
  - nodefaults
dependencies:
  - glfw>=3.4
  - spdlog>=1.17
  - fmt
  - wayland
  - libegl-devel
  - libopengl-devel # CMake finds EGL only beside it.
  # Optional parts
  - nlohmann_json
  - libpng
  - zlib
  - cli11
  - imgui>=1.92
  - libdispatch
  # Examples and tests
  - epoxy
  - libjpeg-turbo
  - libvulkan-loader
  - vulkan-headers
  - gtest
